/* Copies one profile into another, which is what summing and comparing have in common. */
#ifndef MODEL_COMBINE_TRANSFER_H
#define MODEL_COMBINE_TRANSFER_H

#include "base/intmap.h"
#include "model/combine/line_shift.h"
#include "model/combine/match.h"
#include "model/profile.h"

/* How the ids of one profile translate into another's. */
typedef struct {
    Profile *into;
    const Profile *from;
    MetricId columns[METRIC_LIMIT]; /* NONE for a metric that is left behind. */
    bool as_base;
    bool as_run; /* One more of the runs that `into` has, which then keeps no times. */
    /* Optional: by the key and value of a label of `from`, the string of `into` that takes the
     * value's place. */
    const IntMap *label_values;
    /* The row of each of the call graph's edges. It starts empty, and serves every later transfer
     * into the same profile. */
    IntMap *edge_rows;

    /* Private. */
    FunctionId *functions;
    StringId *modules;
    StackId *stacks;
    LabelSetId *label_sets;
    TraceId *traces;
    LineShift *shifts; /* Only for a base. */
} Transfer;

/* Once cancelled (base/cancel.h) it leaves out the records, and `into` is good only for freeing. */
void transfer_all(Transfer *transfer, Matcher *matcher);

#endif
