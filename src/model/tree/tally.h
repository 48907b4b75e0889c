/* Sums one metric of a comparison by function, beneath any function, while more and more stacks are
 * set aside. It serves the search for causes (blame.h). */
#ifndef MODEL_TREE_TALLY_H
#define MODEL_TREE_TALLY_H

#include "model/tree/change.h"

typedef struct {
    Change values;
    double most_growth;
    NodeId best; /* The node that grew by that. */
} FunctionTally;

typedef struct {
    const CallTree *tree;
    MetricId metric;
    double scale;             /* What the base's values are multiplied by, to tell growth. */
    FunctionTally *functions; /* As tally_beneath() left them. */

    /* By node. */
    Change *totals;     /* Without what is set aside. */
    bool *is_stale;     /* Its total has to be summed again. */
    bool *is_outermost; /* None of its callers has its function. */
} TreeTally;

TreeTally tally_new(const CallTree *tree, MetricId metric, double scale);
void tally_free(TreeTally *tally);

/* Sets nothing aside. Call it first. */
void tally_restart(TreeTally *tally);
/* These leave out all stacks that pass through the function, or through any flagged one. */
void tally_set_aside(TreeTally *tally, FunctionId function);
void tally_set_aside_all(TreeTally *tally, const bool *functions);

/* Sums the functions beneath `scope`, or with NONE all. The scope itself gets its total. On each
 * stack a function counts where it first appears, so a recursion puts no caller beneath it. */
void tally_beneath(const TreeTally *tally, FunctionId scope);

/* True when nothing is left in a node's subtree. */
static inline bool tally_is_empty(const TreeTally *tally, NodeId node)
{
    return tally->totals[node].before + tally->totals[node].after == 0;
}

#endif
