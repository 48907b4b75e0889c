/* Self and total of source lines, as a query leaves them. */
#ifndef MODEL_TREE_LINE_TABLE_H
#define MODEL_TREE_LINE_TABLE_H

#include "model/tree/measure.h"
#include "model/tree/row_costs.h"

typedef struct {
    ARRAY(Place) lines; /* By function, file and line. The filters may have left some no cost. */
    RowCosts costs;     /* A row for each line. */
    /* The format gives lines only for the whole profile, so they were scaled to the filters. */
    bool is_scaled;
} LineTable;

/* The lines of one of the profile's functions, or with NONE of all. */
LineTable *line_table_new(const CallTree *tree, FunctionId function);
/* The same without the stacks that pass through any of the tree's functions in `dropped`. */
LineTable *line_table_without(const CallTree *tree, FunctionId function, IdSlice dropped);
void line_table_free(LineTable *table);

static inline Cost row_cost(const RowCosts *costs, size_t row, MetricId column)
{
    return (Cost){matrix_get(&costs->selves, row, column), matrix_get(&costs->totals, row, column)};
}

#endif
