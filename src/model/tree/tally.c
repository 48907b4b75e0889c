#include "model/tree/tally.h"

static bool *find_outermost(const CallTree *tree)
{
    const Preorder nodes = tree->nodes;
    bool *is_outermost = NEW(bool, nodes.count);
    NodeId *covered_until = NEW(NodeId, symbols_count(tree->symbols));
    for (NodeId node = 1; node < nodes.count; node++)
        is_outermost[node] =
            preorder_is_outermost(&nodes, node, &covered_until[nodes.function[node]]);
    free(covered_until);
    return is_outermost;
}

TreeTally tally_new(const CallTree *tree, MetricId metric, double scale)
{
    return (TreeTally){
        .tree = tree,
        .metric = metric,
        .scale = scale,
        .functions = NEW_UNSET(FunctionTally, symbols_count(tree->symbols)),
        .totals = NEW_UNSET(Change, tree->nodes.count),
        .is_stale = NEW(bool, tree->nodes.count),
        .is_outermost = find_outermost(tree),
    };
}

void tally_free(TreeTally *tally)
{
    free(tally->functions);
    free(tally->totals);
    free(tally->is_stale);
    free(tally->is_outermost);
}

void tally_restart(TreeTally *tally)
{
    for (NodeId node = 0; node < tally->tree->nodes.count; node++)
        tally->totals[node] = total_sides(tally->tree, node, tally->metric);
}

static void sum_again(TreeTally *tally, NodeId node)
{
    const NodeId *end = tally->tree->nodes.end;
    Change sum = self_sides(tally->tree, node, tally->metric);
    for (NodeId child = node + 1; child < end[node]; child = end[child])
        change_add(&sum, tally->totals[child]);
    tally->totals[node] = sum;
}

/* Callers are summed again, since subtracting would leave rounding errors that look like growth. */
static void empty_subtree(TreeTally *tally, NodeId top)
{
    const Preorder *nodes = &tally->tree->nodes;
    if (tally_is_empty(tally, top))
        return;
    memset(&tally->totals[top], 0, (nodes->end[top] - top) * sizeof *tally->totals);
    for (NodeId node = nodes->parent[top]; node != ROOT && !tally->is_stale[node];
         node = nodes->parent[node])
        tally->is_stale[node] = true;
}

static void sum_stale_nodes(TreeTally *tally)
{
    bool *const all = tally->is_stale;
    for (bool *stale = all + tally->tree->nodes.count;
         (stale = memrchr(all, true, (size_t)(stale - all))) != NULL; *stale = false)
        sum_again(tally, (NodeId)(stale - all));
}

void tally_set_aside(TreeTally *tally, FunctionId function)
{
    const Preorder *nodes = &tally->tree->nodes;
    PREORDER_EACH_OUTERMOST (top, nodes, function)
        empty_subtree(tally, top);
    sum_stale_nodes(tally);
}

void tally_set_aside_all(TreeTally *tally, const bool *functions)
{
    const Preorder *nodes = &tally->tree->nodes;
    for (NodeId node = 1; node < nodes->count; node++) {
        if (functions[nodes->function[node]]) {
            empty_subtree(tally, node);
            node = nodes->end[node] - 1;
        }
    }
    sum_stale_nodes(tally);
}

static void sum_nodes(const TreeTally *tally, NodeId node, NodeId end)
{
    const Preorder nodes = tally->tree->nodes;
    const double scale = tally->scale;
    while (node < end) {
        if (tally_is_empty(tally, node)) {
            node = nodes.end[node];
            continue;
        }
        FunctionTally *sum = &tally->functions[nodes.function[node]];
        const double factor = tally->is_outermost[node];
        const Change total = {tally->totals[node].before * factor,
                              tally->totals[node].after * factor};
        change_add(&sum->values, total);
        if (total.after - total.before * scale > sum->most_growth) {
            sum->most_growth = total.after - total.before * scale;
            sum->best = node;
        }
        node++;
    }
}

void tally_beneath(const TreeTally *tally, FunctionId scope)
{
    const Preorder *nodes = &tally->tree->nodes;
    memset(tally->functions, 0, symbols_count(tally->tree->symbols) * sizeof *tally->functions);
    if (scope == NONE) {
        sum_nodes(tally, 1, nodes->count);
        return;
    }
    PREORDER_EACH_OUTERMOST (top, nodes, scope)
        sum_nodes(tally, top, nodes->end[top]);
}
