#include "model/tree/tally.h"

static bool is_zero(Change total)
{
    return total.before + total.after == 0;
}

static Change total_left(const TreeTally *tally, NodeId node)
{
    return tally->totals[tally->segment_of[node]];
}

/* The only node of a segment with cost that can have a self cost, or several children. */
static NodeId last_node(const TreeTally *tally, SegmentId segment)
{
    return tally->first_nodes[segment + 1] - 1;
}

/* Most nodes of a sampled profile only pass their cost on, and most of one that counts every call
 * have no time. Either way there are far fewer segments than nodes. Which nodes start a segment, or
 * count, cannot be predicted, so each is written and may be overwritten. */
static void find_segments(TreeTally *tally)
{
    const CallTree tree = *tally->tree;
    const TreeTally arrays = *tally;
    NodeId *covered_until = NEW(NodeId, symbols_count(tree.symbols));
    SegmentId segments = 0;
    size_t counted = 0;
    Change previous = {INFINITY, INFINITY};
    for (NodeId node = 1; node < tree.nodes.count;) {
        if (node + ROWS_AHEAD < tree.nodes.count) {
            for (Side side = SIDE_NEWER; side < SIDE_COUNT; side++)
                side_expect_row(&tree.sides[side], tree.sides[side].total_row[node + ROWS_AHEAD]);
        }
        const Change total = total_sides(&tree, node, arrays.metric);
        arrays.first_nodes[segments] = node;
        arrays.totals[segments] = total;
        segments += (tree.nodes.parent[node] != node - 1) | (total.before < previous.before) |
                    (total.after < previous.after);
        arrays.segment_of[node] = segments - 1;
        previous = total;
        if (is_zero(total)) {
            node = tree.nodes.end[node];
            continue;
        }
        const FunctionId function = tree.nodes.function[node];
        arrays.counted_nodes[counted] = node;
        arrays.counted_functions[counted] = function;
        counted += preorder_is_outermost(&tree.nodes, node++, &covered_until[function]);
    }
    tally->first_nodes[segments] = tree.nodes.count;
    tally->segment_of[tree.nodes.count] = tally->segment_count = segments;
    tally->counted = counted;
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
        .counted_nodes = NEW_UNSET(NodeId, most),
        .counted_functions = NEW_UNSET(FunctionId, most),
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
    free(tally->counted_nodes);
    free(tally->counted_functions);
}

/* Declares `index` as the place of each counted node of the function. */
#define EACH_COUNTED(index, tally, function)                                                 \
    for (size_t index = 0; ((index) = ids_find((tally)->counted_functions, (tally)->counted, \
                                               function, index)) < (tally)->counted;         \
         (index)++)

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
    EACH_COUNTED (index, tally, function)
        empty_subtree(tally, tally->counted_nodes[index]);
    sum_stale_segments(tally);
}

void tally_set_aside_all(TreeTally *tally, const bool *functions)
{
    NodeId emptied_until = 0;
    for (size_t index = 0; index < tally->counted; index++) {
        const NodeId node = tally->counted_nodes[index];
        if (node >= emptied_until && functions[tally->counted_functions[index]]) {
            empty_subtree(tally, node);
            emptied_until = tally->tree->nodes.end[node];
        }
    }
    sum_stale_segments(tally);
}

static void clear_functions(const TreeTally *tally)
{
    memset(tally->functions, 0, symbols_count(tally->tree->symbols) * sizeof *tally->functions);
}

static inline void add_node(FunctionTally *sum, NodeId node, Change total, double scale)
{
    change_add(&sum->values, total);
    if (total.after - total.before * scale > sum->most_growth) {
        sum->most_growth = total.after - total.before * scale;
        sum->best = node;
    }
}

/* On its way it stops counting what has been set aside, which shortens every later pass. */
void tally_all(TreeTally *tally)
{
    clear_functions(tally);
    const TreeTally old = *tally;
    size_t kept = 0;
    for (size_t index = 0; index < old.counted; index++) {
        const NodeId node = old.counted_nodes[index];
        const FunctionId function = old.counted_functions[index];
        const Change total = total_left(&old, node);
        if (is_zero(total))
            continue;
        add_node(&old.functions[function], node, total, old.scale);
        old.counted_nodes[kept] = node;
        old.counted_functions[kept++] = function;
    }
    tally->counted = kept;
}

void tally_beneath(const TreeTally *tally, FunctionId scope)
{
    clear_functions(tally);
    EACH_COUNTED (top, tally, scope) {
        const NodeId end = tally->tree->nodes.end[tally->counted_nodes[top]];
        for (size_t index = top; index < tally->counted && tally->counted_nodes[index] < end;
             index++) {
            const NodeId node = tally->counted_nodes[index];
            add_node(&tally->functions[tally->counted_functions[index]], node,
                     total_left(tally, node), tally->scale);
        }
    }
}

/* `parts` gets the function that each segment counts for, starting with the segment of `top`. That
 * is the same as for its caller's segment, except at and right beneath the divided function. */
static void divide_subtree(const TreeTally *tally, NodeId top, IdArray *parts, double *growths)
{
    const Preorder nodes = tally->tree->nodes;
    const FunctionId divided = nodes.function[top];
    const SegmentId first = tally->segment_of[top];
    const SegmentId end = tally->segment_of[nodes.end[top]];
    ARRAY_RESERVE(parts, end - first);
    NodeId frame = top; /* The divided function's next node. */
    for (SegmentId segment = first; segment < end; segment++) {
        if (is_zero(tally->totals[segment]))
            continue;
        const NodeId start = tally->first_nodes[segment];
        const NodeId last = last_node(tally, segment);
        FunctionId part =
            segment == first ? NONE : parts->at[tally->segment_of[nodes.parent[start]] - first];
        if (part == divided)
            part = nodes.function[start];
        for (; frame <= last; frame = preorder_find(&nodes, divided, frame + 1)) {
            if (frame >= start)
                part = frame < last ? nodes.function[frame + 1] : divided;
        }
        parts->at[segment - first] = part;
        growths[part] += scaled_growth(self_sides(tally->tree, last, tally->metric), tally->scale);
    }
}

double *tally_divide_growth(const TreeTally *tally, FunctionId function)
{
    double *growths = NEW(double, symbols_count(tally->tree->symbols));
    IdArray parts = {0};
    EACH_COUNTED (index, tally, function)
        divide_subtree(tally, tally->counted_nodes[index], &parts, growths);
    ARRAY_FREE(&parts);
    return growths;
}
