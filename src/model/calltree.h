/* A profile as a query leaves it, with self and total values for every node and metric. Every
 * view and report starts from one. It is a snapshot: what is loaded later does not show in it. */
#ifndef MODEL_CALLTREE_H
#define MODEL_CALLTREE_H

#include "model/preorder.h"
#include "model/reshape.h"

/* A value for each column. The first rows are the records' own. Those of `sums` count down from
 * NONE, which is all zeros. */
typedef uint32_t RowId;

typedef struct {
    const Profile *profile; /* Must outlive the tree. */
    Preorder nodes;         /* Siblings have distinct functions. */
    ARRAY(bool) has_function;
    uint32_t column_count;
    bool plain;    /* The query changed no cost, so a call graph's own figures apply. */
    bool inverted; /* The query's wish, for trees and exports to follow. */

    /* Few nodes need a row of their own: a self value is mostly one record's, a leaf's total is
     * its self, and a node that only passes on to one child has that one's total. */
    RowId *self_row, *total_row;
    Ledger sums;

    /* The records behind it. */
    Slots slots;
    const Ledger *weights; /* The profile's, or `ranged`. */
    Ledger ranged;
} CallTree;

/* NULL when a pattern is too slow. */
CallTree *calltree_new(const Profile *profile, const Query *query, Error *error);
/* The part of that which follows reshape_select(). It takes over `reshaped`. */
CallTree *calltree_of_selection(const Profile *profile, const Query *query, Reshaped *reshaped);
void calltree_free(CallTree *tree);

/* The ledger that has a row, which becomes its index there. */
ALWAYS_INLINE const Ledger *calltree_ledger(const CallTree *tree, RowId *row)
{
    if (*row < tree->slots.record_count)
        return tree->weights;
    *row = NONE - 1 - *row;
    return &tree->sums;
}

static inline double calltree_value(const CallTree *tree, RowId row, MetricId column)
{
    const Ledger *ledger = calltree_ledger(tree, &row);
    return ledger_get(ledger, row, column);
}

/* Adds each of a row's values to `sums[column * stride]`. */
ALWAYS_INLINE void calltree_add_row(const CallTree *tree, RowId row, double *sums, size_t stride)
{
    const Ledger *ledger = calltree_ledger(tree, &row);
    const double *cells = ledger_find_row(ledger, row);
    if (!cells)
        return;
    for (size_t column = MIN(ledger->width, tree->column_count); column--;)
        sums[column * stride] += cells[column];
}

static inline double calltree_total(const CallTree *tree, NodeId node, MetricId column)
{
    return calltree_value(tree, tree->total_row[node], column);
}

static inline double calltree_self(const CallTree *tree, NodeId node, MetricId column)
{
    return calltree_value(tree, tree->self_row[node], column);
}

static inline bool calltree_has(const CallTree *tree, FunctionId function)
{
    return function < tree->has_function.count && tree->has_function.at[function];
}

/* The cost of the stacks that pass through a flagged function, each counted once. */
double calltree_matched(const CallTree *tree, const bool *functions, MetricId column);

/* A total for each of the profile's threads, for the caller to free. */
double *calltree_thread_totals(const CallTree *tree, MetricId column);

/* Replaces `path` with the node's functions, outermost first. */
void calltree_path(const CallTree *tree, NodeId node, IdArray *path);

#endif
