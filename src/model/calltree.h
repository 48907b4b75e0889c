/* A profile as a query leaves it, with self and total values for every node and metric. Every
 * view and report starts from one. It is a snapshot: what is loaded later does not show in it. */
#ifndef MODEL_CALLTREE_H
#define MODEL_CALLTREE_H

#include "model/preorder.h"
#include "model/query.h"

typedef struct {
    const Profile *profile; /* Must outlive the tree. */
    Preorder nodes;         /* Siblings have distinct functions. */
    ARRAY(bool) has_function;
    uint32_t column_count;
    bool plain;    /* The query changed no cost, so a call graph's own figures apply. */
    bool inverted; /* The query's wish, for trees and exports to follow. */

    /* A run of nodes with one child each and no weight of their own has a single total. So
     * values are kept by chain, and a chain's self value belongs to its last node. */
    uint32_t *chain;
    double *total[COLUMN_LIMIT];
    /* A chain's row of `selves`, or NONE. That ledger is `weights` itself where no two records
     * share a node, and otherwise `summed`. */
    RecordId *self_row;
    const Ledger *selves;
    Ledger summed;

    /* The records behind it. */
    size_t record_count;
    NodeId *node_of_record; /* NONE when filtered out. */
    size_t slot_count;      /* Its length; see Reshaped. */
    const Ledger *weights;  /* The profile's, or `ranged`. */
    Ledger ranged;
} CallTree;

/* NULL when a pattern is too slow. */
CallTree *calltree_new(const Profile *profile, const Query *query, Error *error);
void calltree_free(CallTree *tree);

static inline double calltree_total(const CallTree *tree, NodeId node, MetricId column)
{
    return tree->total[column][tree->chain[node]];
}

static inline bool calltree_ends_chain(const CallTree *tree, NodeId node)
{
    return tree->chain[node] != tree->chain[node + 1];
}

static inline double calltree_self(const CallTree *tree, NodeId node, MetricId column)
{
    return calltree_ends_chain(tree, node)
               ? ledger_get(tree->selves, tree->self_row[tree->chain[node]], column)
               : 0;
}

/* The slot of `node_of_record` that takes a record's value in a column. */
static inline size_t calltree_slot(const CallTree *tree, size_t record, MetricId column)
{
    const size_t second = tree->record_count + record;
    const bool moves = second < tree->slot_count && tree->node_of_record[second] != NONE &&
                       tree->profile->metrics[column % tree->profile->metric_count].own_count;
    return moves ? second : record;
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
