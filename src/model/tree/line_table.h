/* Self and total of source lines, as a query leaves them. A line's total includes the calls that it
 * makes, and a recursive stack counts once. */
#ifndef MODEL_TREE_LINE_TABLE_H
#define MODEL_TREE_LINE_TABLE_H

#include "model/tree/measure.h"

typedef struct {
    const CallTree *tree; /* Must outlive the table. */
    ARRAY(Place) lines;   /* By function, file and line. */
    ARRAY(Cost) costs;
    LineCosts calls; /* What each line's calls to each callee cost. */
    /* The format gives lines only for the whole profile, so they were scaled to the filters. */
    bool is_scaled;
} LineTable;

/* The lines of one of the profile's functions, or with NONE of all. */
LineTable *line_table_new(const CallTree *tree, FunctionId function);
void line_table_free(LineTable *table);

/* A Cost for each of the tree's columns. */
static inline const Cost *line_table_costs(const LineTable *table, size_t row)
{
    return &table->costs.at[row * table->tree->column_count];
}

/* The function whose calls from this line cost most, or NONE. */
FunctionId line_table_callee(const LineTable *table, size_t row, MetricId metric);

#endif
