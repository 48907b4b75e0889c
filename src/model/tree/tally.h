/* Sums one metric of a comparison by function, beneath any function, while more and more stacks are
 * set aside. It serves the search for causes (blame.h). */
#ifndef MODEL_TREE_TALLY_H
#define MODEL_TREE_TALLY_H

#include "model/tree/tally_tiers.h"

typedef struct {
    Change values;
    double most_growth;
    NodeId best; /* The node that grew by that. */
} FunctionTally;

typedef uint32_t SegmentId;

typedef struct {
    const CallTree *tree;
    MetricId metric;
    double scale;             /* What the base's values are multiplied by, to tell growth. */
    FunctionTally *functions; /* As tally_all() or tally_beneath() left them. */

    /* The rest is private. Nodes that have one total form a segment: either a run in which each
     * passes all its cost on to the next, or a subtree without cost. Segments are numbered in the
     * order of their nodes, and one more stands for the end of the tree. */
    uint32_t segment_count;
    SegmentId *segment_of; /* By node. */
    NodeId *first_nodes;   /* By segment, as are the next two. */
    Change *totals;        /* Without what is set aside. */
    bool *is_stale;        /* Its total has to be summed again. */

    /* The nodes that add to their function's total: those that have cost, and no caller of the same
     * function. */
    Tiers counted;
} TreeTally;

TreeTally tally_new(const CallTree *tree, MetricId metric, double scale);
void tally_free(TreeTally *tally);

/* These leave out all stacks that pass through the function, or through any flagged one. */
void tally_set_aside(TreeTally *tally, FunctionId function);
void tally_set_aside_all(TreeTally *tally, const bool *functions);

FunctionTally tally_one(const TreeTally *tally, FunctionId function);

/* The `least` at which the next two are fastest. */
double tally_highest_floor(const TreeTally *tally);
/* These may leave a function at zero if it cannot have grown by `least`, which makes them many
 * times faster. */
void tally_all(TreeTally *tally, double least);
/* Sums the functions beneath `scope`, which itself gets its total. On each stack a function counts
 * where it first appears, so a recursion puts no caller beneath it. */
void tally_beneath(const TreeTally *tally, FunctionId scope, double least);

/* Divides a function's growth among itself and its callees, in an array by function for the caller
 * to free. Each stack counts once, for what the function's innermost frame on it called. */
double *tally_divide_growth(const TreeTally *tally, FunctionId function);

#endif
