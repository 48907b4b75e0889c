/* How the ids of one profile translate into another's. */
#ifndef MODEL_COMBINE_TRANSFER_IDS_H
#define MODEL_COMBINE_TRANSFER_IDS_H

#include "base/intmap.h"
#include "model/combine/line_shift.h"
#include "model/profile.h"

typedef struct {
    Profile *into;
    const Profile *from;
    MetricId columns[METRIC_LIMIT]; /* NONE for a metric that is left behind. */
    bool as_base;
    bool as_run;            /* One more of the runs that `into` has, which then keeps no times. */
    const bool *may_repeat; /* Optional: the stacks of a base that may be there twice. */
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

/* The rest is private to the files of the transfer. */

StringId transfer_string(const Transfer *transfer, StringId string);

/* For a function without a counterpart. That of a base gets an id that no other has. */
FunctionId transfer_add_function(const Transfer *transfer, FunctionId id);

static inline FunctionId transfer_function(const Transfer *transfer, FunctionId id)
{
    if (transfer->functions[id] == NONE)
        transfer->functions[id] = transfer_add_function(transfer, id);
    return transfer->functions[id];
}

/* A row has all that any tool knows of its function, in whichever order the files come. That also
 * keeps a second overload, or a namesake in another file, from joining it later. */
void transfer_complete_functions(const Transfer *transfer);

/* A line of its function's own file goes to the file that the function has in `into`, which may
 * lie in another build directory. */
Place transfer_place(const Transfer *transfer, Place place);

/* Adds each figure to the column that its metric goes to. */
void transfer_row(const Transfer *transfer, Matrix *into, size_t into_row, const Matrix *from,
                  size_t from_row);

#endif
