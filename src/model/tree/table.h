/* Self and total of every function in a call tree. A recursive stack counts once. */
#ifndef MODEL_TREE_TABLE_H
#define MODEL_TREE_TABLE_H

#include "model/tree/measure.h"

typedef struct {
    const CallTree *tree; /* Must outlive the table. */
    const FunctionSums *sums;
    IdArray functions; /* Borrowed from the sums, as are the costs. */
    const Cost *costs;
    Cost *corrected; /* Takes the place of those costs once the file's own figures replace some. */
} Table;

Table *table_new(const CallTree *tree);
void table_free(Table *table);

/* A Cost for each column; zeros for a function outside the tree. */
static inline const Cost *table_costs(const Table *table, FunctionId function)
{
    return &table->costs[function_sums_offset(table->sums, function)];
}

/* The functions that a list of the table has: all, or under FILTER_SPLIT the label's values. The
 * caller frees them. */
IdArray table_rows(const Table *table);

/* Sorts functions by a measure, heaviest first. */
void table_sort(const Table *table, IdArray *functions, Measure measure);

/* The flagged function that is heaviest by a measure, or NONE. NULL flags them all. */
FunctionId table_heaviest(const Table *table, const bool *functions, Measure measure);

#endif
