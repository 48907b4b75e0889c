#include "model/tree/calltree.h"

static void sum_nodes(const CallTree *tree, FunctionSums *sums, NodeId end)
{
    _Static_assert(ZEROS == 0, "a row times false is the row of zeros");
    for (NodeId node = sums->next_node; node < end; node++) {
        if (node + ROWS_AHEAD < end) {
            calltree_expect_row(tree, tree->self_row[node + ROWS_AHEAD]);
            calltree_expect_row(tree, tree->total_row[node + ROWS_AHEAD]);
        }
        const FunctionId function = tree->nodes.function[node];
        NodeId *covered_until = &sums->covered_until[function];
        if (!*covered_until)
            ARRAY_PUSH(&sums->functions, function);
        const bool is_outermost = preorder_is_outermost(&tree->nodes, node, covered_until);
        const double *selves = calltree_row(tree, tree->self_row[node]);
        const double *totals = calltree_row(tree, tree->total_row[node] * is_outermost);
        Cost *costs = &sums->costs[function_sums_offset(sums, function)];
        for (size_t column = 0; column < tree->column_count; column++)
            costs[column] =
                (Cost){costs[column].self + selves[column], costs[column].total + totals[column]};
    }
    sums->next_node = end;
}

bool calltree_sum_more(const CallTree *tree, uint32_t node_count)
{
    FunctionSums *sums = tree->function_sums;
    if (!sums->costs) {
        sums->known_count = symbols_count(tree->symbols);
        sums->column_count = tree->column_count;
        sums->costs = NEW(Cost, (sums->known_count + 1) * sums->column_count);
        sums->covered_until = NEW(NodeId, sums->known_count);
        sums->next_node = 1;
    }
    sum_nodes(tree, sums, sums->next_node + MIN(node_count, tree->nodes.count - sums->next_node));
    return sums->next_node < tree->nodes.count;
}

const FunctionSums *calltree_function_sums(const CallTree *tree)
{
    calltree_sum_more(tree, tree->nodes.count);
    return tree->function_sums;
}
