#include "model/tree/tally.h"

static bool is_zero(Change total)
{
    return total.before + total.after == 0;
}

static Change total_left(const TreeTally *tally, NodeId node)
{
    return tally->totals[tally->segment_of[node]];
}

/* The only node of a segment with cost that can have a self cost, or several children with cost. */
static NodeId last_node(const TreeTally *tally, SegmentId segment)
{
    return tally->first_nodes[segment + 1] - 1;
}

/* Most nodes of a sampled profile only pass their cost on, and most of one that counts every call
 * have no time. Either way there are far fewer segments than nodes. Which nodes start a segment, or
 * count, cannot be predicted, so each is written and may be overwritten. */
static void find_segments(TreeTally *tally)
{
    /* A copy, which the compiler knows that the stores do not change. */
    const CallTree tree = *tally->tree;
    const MetricId metric = tally->metric;
    NodeId *covered_until = NEW(NodeId, symbols_count(tree.symbols));
    SegmentId segments = 0;
    FunctionSize *sizes = NEW(FunctionSize, symbols_count(tree.symbols));
    Tier counted = {.nodes = NEW_UNSET(NodeId, tree.nodes.count),
                    .functions = NEW_UNSET(FunctionId, tree.nodes.count)};
    Change previous = {INFINITY, INFINITY};
    for (NodeId node = 1; node < tree.nodes.count;) {
        if (node + ROWS_AHEAD < tree.nodes.count) {
            for (Side side = SIDE_NEWER; side < SIDE_COUNT; side++)
                side_expect_row(&tree.sides[side], tree.sides[side].total_row[node + ROWS_AHEAD]);
        }
        const Change total = total_sides(&tree, node, metric);
        tally->first_nodes[segments] = node;
        tally->totals[segments] = total;
        segments += (tree.nodes.parent[node] != node - 1) | (total.before < previous.before) |
                    (total.after < previous.after);
        tally->segment_of[node] = segments - 1;
        previous = total;
        if (is_zero(total)) {
            for (const NodeId end = tree.nodes.end[node]; node < end; node++)
                tally->segment_of[node] = segments - 1;
            continue;
        }
        const FunctionId function = tree.nodes.function[node];
        counted.nodes[counted.count] = node;
        counted.functions[counted.count] = function;
        const bool counts = preorder_is_outermost(&tree.nodes, node++, &covered_until[function]);
        counted.count += counts;
        sizes[function].node_count += counts;
        sizes[function].weight += total.after * counts;
    }
    tally->first_nodes[segments] = tree.nodes.count;
    tally->segment_of[tree.nodes.count] = tally->segment_count = segments;
    tally->counted = tiers_new(counted, sizes, symbols_count(tree.symbols));
    free(covered_until);
}

TreeTally tally_new(const CallTree *tree, MetricId metric, double scale)
{
    const size_t most = tree->nodes.count;
    TreeTally tally = {
        .tree = tree,
        .metric = metric,
        .scale = scale,
        .functions = NEW_UNSET(FunctionTally, symbols_count(tree->symbols)),
        .segment_of = NEW_UNSET(SegmentId, most + 1),
        .first_nodes = NEW_UNSET(NodeId, most),
        .totals = NEW_UNSET(Change, most),
    };
    find_segments(&tally);
    tally.is_stale = NEW(bool, tally.segment_count);
    return tally;
}

void tally_free(TreeTally *tally)
{
    free(tally->functions);
    free(tally->segment_of);
    free(tally->first_nodes);
    free(tally->totals);
    free(tally->is_stale);
    tiers_free(&tally->counted);
}

static void sum_again(TreeTally *tally, SegmentId segment)
{
    const NodeId *end = tally->tree->nodes.end;
    const NodeId node = last_node(tally, segment);
    Change sum = self_sides(tally->tree, node, tally->metric);
    for (NodeId child = node + 1; child < end[node]; child = end[child])
        change_add(&sum, total_left(tally, child));
    tally->totals[segment] = sum;
}

/* Callers are summed again, since subtracting would leave rounding errors that look like growth. */
static void empty_subtree(TreeTally *tally, NodeId top)
{
    const Preorder *nodes = &tally->tree->nodes;
    SegmentId segment = tally->segment_of[top];
    if (is_zero(tally->totals[segment]))
        return;
    memset(&tally->totals[segment], 0,
           (tally->segment_of[nodes->end[top]] - segment) * sizeof *tally->totals);
    for (NodeId caller; (caller = nodes->parent[tally->first_nodes[segment]]) != ROOT;) {
        segment = tally->segment_of[caller];
        if (tally->is_stale[segment])
            break;
        tally->is_stale[segment] = true;
    }
}

static void sum_stale_segments(TreeTally *tally)
{
    bool *const all = tally->is_stale;
    for (bool *stale = all + tally->segment_count;
         (stale = memrchr(all, true, (size_t)(stale - all))) != NULL; *stale = false)
        sum_again(tally, (SegmentId)(stale - all));
}

void tally_set_aside(TreeTally *tally, FunctionId function)
{
    const Tier *tier = tier_of(&tally->counted, function);
    TIER_EACH (index, tier, function)
        empty_subtree(tally, tier->nodes[index]);
    sum_stale_segments(tally);
}

void tally_set_aside_all(TreeTally *tally, const bool *functions)
{
    NodeId emptied_until = 0;
    const Tier *tier = tier_from(&tally->counted, 0);
    for (size_t index = 0; index < tier->count; index++) {
        const NodeId node = tier->nodes[index];
        if (node >= emptied_until && functions[tier->functions[index]]) {
            empty_subtree(tally, node);
            emptied_until = tally->tree->nodes.end[node];
        }
    }
    sum_stale_segments(tally);
}

static inline void add_node(FunctionTally *sum, NodeId node, Change total, double scale)
{
    change_add(&sum->values, total);
    if (total.after - total.before * scale > sum->most_growth) {
        sum->most_growth = total.after - total.before * scale;
        sum->best = node;
    }
}

FunctionTally tally_one(const TreeTally *tally, FunctionId function)
{
    FunctionTally sum = {0};
    const Tier *tier = tier_of(&tally->counted, function);
    TIER_EACH (index, tier, function)
        add_node(&sum, tier->nodes[index], total_left(tally, tier->nodes[index]), tally->scale);
    return sum;
}

static void clear_functions(const TreeTally *tally)
{
    memset(tally->functions, 0, symbols_count(tally->tree->symbols) * sizeof *tally->functions);
}

double tally_highest_floor(const TreeTally *tally)
{
    return ARRAY_LAST(&tally->counted.all).floor;
}

/* On its way it stops counting what has been set aside, which shortens every later pass. */
void tally_all(TreeTally *tally, double least)
{
    clear_functions(tally);
    Tier *tier = &tally->counted.all.at[tier_index(&tally->counted, least)];
    size_t kept = 0;
    for (size_t index = 0; index < tier->count; index++) {
        const NodeId node = tier->nodes[index];
        const FunctionId function = tier->functions[index];
        const Change total = total_left(tally, node);
        if (is_zero(total))
            continue;
        add_node(&tally->functions[function], node, total, tally->scale);
        tier->nodes[kept] = node;
        tier->functions[kept++] = function;
    }
    tier->count = kept;
}

void tally_beneath(const TreeTally *tally, FunctionId scope, double least)
{
    clear_functions(tally);
    const Tier *tier = tier_from(&tally->counted, MIN(least, tally->counted.sizes[scope].weight));
    TIER_EACH (top, tier, scope) {
        const NodeId end = tally->tree->nodes.end[tier->nodes[top]];
        for (size_t index = top; index < tier->count && tier->nodes[index] < end; index++)
            add_node(&tally->functions[tier->functions[index]], tier->nodes[index],
                     total_left(tally, tier->nodes[index]), tally->scale);
    }
}

/* What a run of nodes counts for: the callee of its innermost frame of the divided function, or the
 * function itself if that frame is the last. Without one it is `part`, as for the run's caller. */
static FunctionId part_of_run(const FunctionId *run, size_t count, FunctionId divided,
                              FunctionId part)
{
    size_t callee = part == divided ? 0 : SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        callee = run[i] == divided ? i + 1 : callee;
    return callee < count ? run[callee] : callee == count ? divided : part;
}

/* `parts` gets the function that each segment counts for, starting with the segment of `top`. Each
 * takes its growth from its caller's part. The rounding errors of that are far too small to show
 * beside a cause. */
static void divide_subtree(const TreeTally *tally, NodeId top, IdArray *parts, double *growths)
{
    const Preorder nodes = tally->tree->nodes;
    const FunctionId divided = nodes.function[top];
    const SegmentId first = tally->segment_of[top];
    const SegmentId end = tally->segment_of[nodes.end[top]];
    ARRAY_RESERVE(parts, end - first);
    for (SegmentId segment = first; segment < end; segment++) {
        const Change total = tally->totals[segment];
        if (is_zero(total))
            continue;
        const double growth = total.after - total.before * tally->scale;
        const NodeId start = MAX(tally->first_nodes[segment], top);
        FunctionId part = divided;
        if (segment != first) {
            part = parts->at[tally->segment_of[nodes.parent[start]] - first];
            growths[part] -= growth;
        }
        part = part_of_run(&nodes.function[start], tally->first_nodes[segment + 1] - start, divided,
                           part);
        parts->at[segment - first] = part;
        growths[part] += growth;
    }
}

double *tally_divide_growth(const TreeTally *tally, FunctionId function)
{
    double *growths = NEW(double, symbols_count(tally->tree->symbols));
    IdArray parts = {0};
    const Tier *tier = tier_of(&tally->counted, function);
    TIER_EACH (index, tier, function)
        divide_subtree(tally, tier->nodes[index], &parts, growths);
    ARRAY_FREE(&parts);
    return growths;
}
