/* A profile as a query leaves it, with self and total values for every node and metric. Every
 * view and report starts from one. It is a snapshot: what is loaded later does not show in it. */
#ifndef MODEL_TREE_CALLTREE_H
#define MODEL_TREE_CALLTREE_H

#include "model/query/reshape.h"
#include "model/tree/preorder.h"

/* One side's value for each metric: either a sum that the tree holds, or a record's own weights. */
typedef uint32_t RowId;

typedef enum { ROW_OF_SUMS, ROW_OF_RECORD, ROW_KINDS } RowKind;

enum { ZEROS = 0 }; /* The first row of sums. */

static inline RowId row_id(RowKind kind, uint32_t index)
{
    return index * ROW_KINDS + kind;
}

static inline RowKind row_kind(RowId row)
{
    return row % ROW_KINDS;
}

static inline uint32_t row_index(RowId row)
{
    return row / ROW_KINDS;
}

/* The values of one side. Few nodes need a row of their own: a self value is mostly one record's,
 * and a total that has only one part is that part's row. */
typedef struct {
    RowId *self_row, *total_row; /* By node; ZEROS where the side has no record. */
    double *rows[ROW_KINDS];
    uint32_t width;
} TreeSide;

static inline const double *side_row(const TreeSide *side, RowId row)
{
    return side->rows[row_kind(row)] + (size_t)row_index(row) * side->width;
}

/* A node's rows lie in two large arrays, in no order that the processor foresees. A pass that reads
 * them all is twice as fast when it asks for those of a node this many steps ahead. */
enum { ROWS_AHEAD = 32 };

ALWAYS_INLINE void side_expect_row(const TreeSide *side, RowId row)
{
    __builtin_prefetch(side_row(side, row));
}

/* The figures of a function or a frame in one column. */
typedef struct {
    double self, total;
} Cost;

/* What each function's nodes add up to. A recursive stack counts once. */
typedef struct {
    IdArray functions;  /* Those in the tree, in no useful order. */
    size_t known_count; /* The functions that existed when the summing began. */
    uint32_t column_count;
    Cost *costs; /* A row of columns for each of those, and one of zeros for any later function. */

    NodeId next_node;
    NodeId *covered_until[SIDE_COUNT]; /* By function, for preorder_is_outermost(). */
} FunctionSums;

/* Where a function's row starts in `costs`. */
static inline size_t function_sums_offset(const FunctionSums *sums, FunctionId function)
{
    return MIN(function, sums->known_count) * sums->column_count;
}

static inline const Cost *function_sums_row(const FunctionSums *sums, FunctionId function)
{
    return &sums->costs[function_sums_offset(sums, function)];
}

typedef struct {
    const Profile *profile; /* Must outlive the tree. */
    /* Names the tree's functions: the profile's own, then any that stand for groups. */
    const Symbols *symbols;
    size_t profile_function_count;
    Preorder nodes; /* Siblings have distinct functions. */
    ARRAY(bool) has_function;
    uint32_t column_count;
    bool keeps_costs; /* The query removes no cost, and moves none to a caller. */
    bool plain;       /* Nor does it reshape, so a call graph's own figures apply. */
    bool inverted;    /* The query's wish, for trees and exports to follow. */

    TreeSide sides[SIDE_COUNT];
    Side side_count;
    double idle[COLUMN_LIMIT]; /* In a comparison, the part of each total that is idle time. */

    FunctionSums *function_sums; /* Private: worked out once, when first asked for. */

    IdArray varying_keys; /* The labels whose values differ within the profile. */
    Query query;
    Reshaped shape; /* The records behind it. Its stacks have become the nodes, and are gone. */
} CallTree;

/* NULL when a pattern is too slow, or on being cancelled (base/cancel.h). */
CallTree *calltree_new(const Profile *profile, const Query *query, Error *error);
void calltree_free(CallTree *tree);
/* Private: gives each node its self and total rows, once the tree has nodes, slots and weights. */
void calltree_sum_rows(CallTree *tree);

const FunctionSums *calltree_function_sums(const CallTree *tree);
/* Does a part of that work ahead of need. False once all of it is done. */
bool calltree_sum_more(const CallTree *tree, uint32_t node_count);

static inline bool calltree_has_function_sums(const CallTree *tree)
{
    return tree->function_sums->next_node == tree->nodes.count;
}

/* The side that has a column, which becomes that side's metric. */
static inline const TreeSide *calltree_side(const CallTree *tree, MetricId *column)
{
    const uint32_t width = tree->sides[SIDE_NEWER].width;
    const Side side = *column < width ? SIDE_NEWER : SIDE_BASE;
    *column -= side * width;
    return &tree->sides[side];
}

static inline double calltree_total(const CallTree *tree, NodeId node, MetricId column)
{
    const TreeSide *side = calltree_side(tree, &column);
    return side_row(side, side->total_row[node])[column];
}

static inline double calltree_self(const CallTree *tree, NodeId node, MetricId column)
{
    const TreeSide *side = calltree_side(tree, &column);
    return side_row(side, side->self_row[node])[column];
}

ALWAYS_INLINE void calltree_expect_self(const CallTree *tree, NodeId node)
{
    for (Side side = SIDE_NEWER; side < tree->side_count; side++)
        side_expect_row(&tree->sides[side], tree->sides[side].self_row[node]);
}

static inline bool calltree_keeps(const CallTree *tree, size_t record)
{
    return tree->shape.slots.places.at[record] != NONE;
}

/* False for a metric without times under a time range. Its figures are then unknown, not 0. */
static inline bool calltree_knows(const CallTree *tree, MetricId metric)
{
    return !(tree->shape.untimed & metric_bit(metric));
}

/* The function that a row of GROUP_BY_LINE is a line of; any other row is its own. */
static inline FunctionId calltree_origin(const CallTree *tree, FunctionId function)
{
    const Function *row = function != NONE ? &tree->symbols->functions.at[function] : NULL;
    return row && row->is_line ? row->origin : function;
}

static inline bool calltree_has(const CallTree *tree, FunctionId function)
{
    return function < tree->has_function.count && tree->has_function.at[function];
}

/* The cost of the stacks that pass through a flagged function, each counted once. */
double calltree_matched(const CallTree *tree, const bool *functions, MetricId column);

/* Replaces `path` with the node's functions, outermost first. */
void calltree_path(const CallTree *tree, NodeId node, IdArray *path);

#endif
