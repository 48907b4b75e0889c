/* Sums a tree's costs by where their traces stood: by source line, or by instruction. */
#ifndef MODEL_TREE_ROW_COSTS_H
#define MODEL_TREE_ROW_COSTS_H

#include "base/intmap.h"
#include "model/tree/calltree.h"

typedef struct {
    uint32_t row;
    FunctionId callee;
} RowCall;

/* The rows are the caller's. Starts zeroed. */
typedef struct {
    Matrix selves;
    Matrix totals; /* With the calls that the row makes. A recursive stack counts once. */
    ARRAY(RowCall) calls;
    IntMap index_of_call;
    Matrix call_costs;
} RowCosts;

/* Adds what each location cost to its row, where `row_of_location` is not NONE. Frames that the
 * filter removes are charged to their caller's location. */
void row_costs_add_traces(RowCosts *costs, const CallTree *tree, const FrameFilter *filter,
                          const uint32_t *row_of_location);
/* Finds or adds a call's row in `call_costs`. */
uint32_t row_costs_call(RowCosts *costs, RowCall call);
/* The function whose calls from this row cost most, or NONE. */
FunctionId row_costs_callee(const RowCosts *costs, uint32_t row, MetricId metric);
void row_costs_free(RowCosts *costs);

#endif
