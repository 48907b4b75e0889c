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
    ARRAY(double) sums;

    /* The records behind it. */
    Slots slots;
    const Ledger *weights; /* The profile's, or `ranged`. */
    Ledger ranged;
} CallTree;

/* NULL when a pattern is too slow. */
CallTree *calltree_new(const Profile *profile, const Query *query, Error *error);
/* The part of that which cannot fail. It takes over `reshaped`. */
CallTree *calltree_of_reshaped(const Profile *profile, const Query *query, Reshaped *reshaped);
void calltree_free(CallTree *tree);

static inline double *calltree_sums(const CallTree *tree, RowId row)
{
    return &tree->sums.at[(size_t)(NONE - row) * tree->column_count];
}

static inline double calltree_value(const CallTree *tree, RowId row, MetricId column)
{
    return row < tree->slots.record_count ? ledger_get(tree->weights, row, column)
                                          : calltree_sums(tree, row)[column];
}

/* Adds each of a row's values to `sums[column * stride]`. */
ALWAYS_INLINE void calltree_add_row(const CallTree *tree, RowId row, double *sums, size_t stride)
{
    if (row < tree->slots.record_count) {
        const LedgerColumn *columns = tree->weights->columns.at;
        for (size_t column = MIN(tree->weights->columns.count, tree->column_count); column--;) {
            if (row < columns[column].count)
                sums[column * stride] += columns[column].at[row];
        }
    } else if (row != NONE) {
        const double *values = calltree_sums(tree, row);
        for (size_t column = tree->column_count; column--;)
            sums[column * stride] += values[column];
    }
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
