#include "model/tree/calltree.h"

static void sum_nodes(const CallTree *tree, Side which, NodeId end)
{
    _Static_assert(ZEROS == 0, "a row times false is the row of zeros");
    const FunctionSums sums = *tree->function_sums;
    const Preorder nodes = tree->nodes;
    const TreeSide side = tree->sides[which];
    Cost *const side_costs = sums.costs + (size_t)which * side.width;
    for (NodeId node = sums.next_node; node < end; node++) {
        if (node + ROWS_AHEAD < end) {
            side_expect_row(&side, side.self_row[node + ROWS_AHEAD]);
            side_expect_row(&side, side.total_row[node + ROWS_AHEAD]);
        }
        if (side.total_row[node] == ZEROS) {
            node = nodes.end[node] - 1;
            continue;
        }
        const FunctionId function = nodes.function[node];
        const bool is_outermost =
            preorder_is_outermost(&nodes, node, &sums.covered_until[which][function]);
        const double *selves = side_row(&side, side.self_row[node]);
        const double *totals = side_row(&side, side.total_row[node] * is_outermost);
        Cost *costs = &side_costs[(size_t)function * sums.column_count];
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
    for (FunctionId function = 0; function < sums->known_count; function++) {
        if (calltree_has(tree, function))
            ARRAY_PUSH(&sums->functions, function);
    }
    for (Side side = SIDE_NEWER; side < tree->side_count; side++)
        sums->covered_until[side] = NEW(NodeId, sums->known_count);
    sums->next_node = 1;
}

bool calltree_sum_more(const CallTree *tree, uint32_t node_count)
{
    FunctionSums *sums = tree->function_sums;
    if (!sums->costs)
        start_sums(tree, sums);
    const NodeId end = sums->next_node + MIN(node_count, tree->nodes.count - sums->next_node);
    for (Side side = SIDE_NEWER; side < tree->side_count; side++)
        sum_nodes(tree, side, end);
    sums->next_node = end;
    return end < tree->nodes.count;
}

const FunctionSums *calltree_function_sums(const CallTree *tree)
{
    calltree_sum_more(tree, tree->nodes.count);
    return tree->function_sums;
}
