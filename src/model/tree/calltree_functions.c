#include "model/tree/calltree.h"

/* The nodes from the sums' next one up to `end`. */
typedef struct {
    const CallTree *tree;
    NodeId end;
} Stretch;

static void sum_stretch(void *context, Side which)
{
    _Static_assert(ZEROS == 0, "a row times false is the row of zeros");
    const Stretch stretch = *(const Stretch *)context;
    const Preorder nodes = stretch.tree->nodes;
    const TreeSide side = stretch.tree->sides[which];
    FunctionSums *sums = stretch.tree->function_sums;
    Cost *all_costs = which == SIDE_BASE ? sums->base_costs : sums->costs;
    for (NodeId node = sums->next_node; node < stretch.end; node++) {
        if (node + ROWS_AHEAD < stretch.end) {
            side_expect_row(&side, side.self_row[node + ROWS_AHEAD]);
            side_expect_row(&side, side.total_row[node + ROWS_AHEAD]);
        }
        if (side.total_row[node] == ZEROS) {
            node = nodes.end[node] - 1;
            continue;
        }
        const FunctionId function = nodes.function[node];
        const bool is_outermost =
            preorder_is_outermost(&nodes, node, &sums->covered_until[which][function]);
        const double *selves = side_row(&side, side.self_row[node]);
        const double *totals = side_row(&side, side.total_row[node] * is_outermost);
        Cost *costs = &all_costs[function_sums_offset(sums, function)];
        for (size_t metric = 0; metric < side.width; metric++)
            costs[metric] =
                (Cost){costs[metric].self + selves[metric], costs[metric].total + totals[metric]};
    }
}

static void start_sums(const CallTree *tree, FunctionSums *sums)
{
    sums->known_count = symbols_count(tree->symbols);
    sums->column_count = tree->column_count;
    sums->costs = NEW(Cost, (sums->known_count + 1) * sums->column_count);
    if (tree->profile->has_base)
        sums->base_costs = NEW(Cost, sums->known_count * sums->column_count);
    for (Side side = SIDE_NEWER; side < tree->side_count; side++)
        sums->covered_until[side] = NEW(NodeId, sums->known_count);
    sums->next_node = 1;
}

static void finish_sums(const CallTree *tree, FunctionSums *sums)
{
    const size_t width = tree->profile->metric_count;
    for (FunctionId function = 0; function < sums->known_count; function++) {
        const size_t row = function_sums_offset(sums, function);
        if (calltree_has(tree, function))
            ARRAY_PUSH(&sums->functions, function);
        if (sums->base_costs)
            memcpy(&sums->costs[row + width], &sums->base_costs[row], width * sizeof(Cost));
    }
    free(sums->base_costs);
    sums->base_costs = NULL;
}

bool calltree_sum_more(const CallTree *tree, uint32_t node_count)
{
    FunctionSums *sums = tree->function_sums;
    if (calltree_has_function_sums(tree))
        return false;
    if (!sums->costs)
        start_sums(tree, sums);
    Stretch stretch = {tree,
                       sums->next_node + MIN(node_count, tree->nodes.count - sums->next_node)};
    calltree_each_side(tree->side_count, sum_stretch, &stretch);
    sums->next_node = stretch.end;
    if (stretch.end < tree->nodes.count)
        return true;
    finish_sums(tree, sums);
    return false;
}

const FunctionSums *calltree_function_sums(const CallTree *tree)
{
    calltree_sum_more(tree, tree->nodes.count);
    return tree->function_sums;
}
