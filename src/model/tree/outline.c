#include "model/tree/outline.h"

#include "model/tree/outline_graph.h"
#include "model/tree/outline_recursion.h"

static Outline *new_outline(const CallTree *tree, FunctionId subject, Direction direction)
{
    Outline *outline = NEW(Outline, 1);
    outline->tree = tree;
    outline->direction = direction;
    outline->generation = 1;
    ARRAY_EXTEND(&outline->child_of_function, symbols_count(tree->symbols), 0);
    outline_add_frame(outline, NONE, subject);
    return outline;
}

static void add_root_item(Outline *outline, OutlineItem item)
{
    ARRAY_PUSH(&outline->items, item);
    outline->frames.at[ROOT].item_count++;
}

static bool has_self_cost(const CallTree *tree, NodeId node)
{
    double sum = 0;
    for (Side which = SIDE_NEWER; which < tree->side_count; which++) {
        const TreeSide *side = &tree->sides[which];
        for (size_t metric = 0; metric < side->width; metric++)
            sum += side_row(side, side->self_row[node])[metric];
    }
    return sum > 0;
}

/* Bottom up, the root's parts are the nodes that have a self cost. Those that have a row are listed
 * first, without a branch, and their rows are read afterwards. */
static void add_leaves(Outline *outline)
{
    const CallTree tree = *outline->tree;
    ARRAY_RESERVE(&outline->items, tree.shape.slots.places.count + 1);
    OutlineItem *items = outline->items.at;
    const RowId *newer = tree.sides[SIDE_NEWER].self_row;
    const RowId *last = tree.sides[tree.side_count - 1].self_row;
    uint32_t listed = 0;
    for (NodeId node = 1; node < tree.nodes.count; node++) {
        items[listed] = (OutlineItem){node, node};
        listed += (newer[node] | last[node]) != ZEROS;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < listed; i++) {
        if (i + ROWS_AHEAD < listed)
            calltree_expect_self(&tree, items[i + ROWS_AHEAD].source);
        items[count] = items[i];
        count += has_self_cost(&tree, items[i].source);
    }
    outline->items.count = outline->frames.at[ROOT].item_count = count;
}

Outline *outline_whole(const CallTree *tree, Direction direction)
{
    Outline *outline = new_outline(tree, NONE, direction);
    for (MetricId column = 0; column < tree->column_count; column++)
        outline_costs_to_fill(outline, ROOT)[column].total = calltree_total(tree, ROOT, column);
    if (direction == TO_CALLERS)
        add_leaves(outline);
    else
        add_root_item(outline, (OutlineItem){ROOT, ROOT});
    return outline;
}

Outline *outline_around(const Table *table, FunctionId subject, Direction direction)
{
    const CallTree *tree = table->tree;
    Outline *outline = new_outline(tree, subject, direction);
    memcpy(outline_costs_to_fill(outline, ROOT), table_costs(table, subject),
           tree->column_count * sizeof(Cost));
    if (outline_can_use_graph(tree)) {
        outline_use_graph(outline, table);
        return outline;
    }
    const Preorder *nodes = &tree->nodes;
    PREORDER_EACH_OUTERMOST (call, nodes, subject) {
        add_root_item(outline, (OutlineItem){call, nodes->parent[call]});
        outline->subject_recurses |= preorder_find(nodes, subject, call + 1) < nodes->end[call];
    }
    return outline;
}

void outline_free(Outline *outline)
{
    if (!outline)
        return;
    ARRAY_FREE(&outline->frames);
    ARRAY_FREE(&outline->first_edge);
    ARRAY_FREE(&outline->next_edge);
    ARRAY_FREE(&outline->set_nodes);
    ARRAY_FREE(&outline->path_sets);
    ancestry_free(&outline->ancestry);
    ARRAY_FREE(&outline->costs);
    ARRAY_FREE(&outline->items);
    ARRAY_FREE(&outline->successors);
    ARRAY_FREE(&outline->child_of_function);
    ARRAY_FREE(&outline->sorted);
    free(outline);
}

static const Frame *expand(Outline *outline, FrameId frame)
{
    if (outline_frame(outline, frame)->first_child != NONE)
        return outline_frame(outline, frame);
    if (outline_is_in_recursion(outline, frame))
        outline_expand_recursion(outline, frame);
    else
        outline_expand_once(outline, frame);
    return outline_frame(outline, frame);
}

void outline_set_order(Outline *outline, Measure order)
{
    outline->generation += !measure_equals(outline->order, order);
    outline->order = order;
}

static Ranked rank_of(const Outline *outline, FrameId frame)
{
    return measure_rank(outline->order, outline->tree, outline_costs(outline, frame),
                        outline_frame(outline, frame)->function, frame);
}

static void restore_places(Outline *outline, FrameId parent, FrameId *sorted, size_t count)
{
    const Symbols *symbols = outline->tree->symbols;
    uint32_t family = outline->order.metric;
    for (FrameId frame = parent; frame != ROOT; frame = outline_frame(outline, frame)->parent)
        family = hash_integer(
            pair_key(family, steady_name_hash(symbols, outline_frame(outline, frame)->function)));
    Ranked siblings[MOST_STEADY];
    for (size_t i = 0; i < count; i++)
        siblings[i] = rank_of(outline, sorted[i]);
    steady_order_apply(outline->steady_order, family, siblings, count,
                       outline_width(outline, ROOT, outline->order.metric), symbols);
    for (size_t i = 0; i < count; i++)
        sorted[i] = siblings[i].id;
}

Children outline_children(Outline *outline, FrameId frame)
{
    const Frame *parent = expand(outline, frame);
    FrameId *sorted = outline->sorted.at + parent->first_child;
    if (parent->child_count > 1 && parent->sorted_in != outline->generation) {
        Ranked *entries = NEW_UNSET(Ranked, parent->child_count);
        for (uint32_t i = 0; i < parent->child_count; i++)
            entries[i] = rank_of(outline, parent->first_child + i);
        rank(entries, parent->child_count, outline->tree->symbols, sorted);
        free(entries);
        if (outline->steady_order && outline->order.kind == MEASURE_WIDTH)
            restore_places(outline, frame, sorted, MIN(parent->child_count, MOST_STEADY));
        outline->frames.at[frame].sorted_in = outline->generation;
    }
    return (Children){sorted, parent->child_count};
}

FrameId outline_child(Outline *outline, FrameId frame, FunctionId function)
{
    const Frame *parent = expand(outline, frame);
    for (FrameId child = parent->first_child; child < parent->first_child + parent->child_count;
         child++) {
        if (outline_frame(outline, child)->function == function)
            return child;
    }
    return NONE;
}

void outline_path(const Outline *outline, FrameId frame, IdArray *path)
{
    path->count = 0;
    for (; frame != ROOT; frame = outline_frame(outline, frame)->parent)
        ARRAY_PUSH(path, outline_frame(outline, frame)->function);
    ids_reverse(path);
}

IdArray outline_lineage(const Outline *outline, FrameId frame)
{
    IdArray frames = {0};
    ARRAY_EXTEND(&frames, (size_t)outline_frame(outline, frame)->depth + 1, 0);
    for (; frame != NONE; frame = outline_frame(outline, frame)->parent)
        frames.at[outline_frame(outline, frame)->depth] = frame;
    return frames;
}

FrameId outline_follow(Outline *outline, const IdArray *path)
{
    FrameId frame = ROOT;
    ARRAY_EACH (function, path) {
        const FrameId child = outline_child(outline, frame, *function);
        if (child != NONE)
            frame = child;
    }
    return frame;
}

/* Top down, that is the function's heaviest node. Bottom up, it is the function's own first-level
 * frame if it has self cost, else its place above the heaviest leaf that it leads to. */
FrameId outline_find(Outline *outline, FunctionId function, MetricId metric)
{
    const CallTree *tree = outline->tree;
    const Preorder *nodes = &tree->nodes;
    if (outline->direction == TO_CALLERS) {
        const FrameId own = outline_child(outline, ROOT, function);
        if (own != NONE && outline_width(outline, own, metric) > 0)
            return own;
    }
    NodeId best = NONE;
    for (NodeId node = 1; node < nodes->count; node++) {
        if (nodes->function[node] == function &&
            (best == NONE || measure_node_width(tree, node, metric, true) >
                                 measure_node_width(tree, best, metric, true)))
            best = node;
    }
    if (best == NONE)
        return NONE;

    IdArray path = {0};
    if (outline->direction == TO_CALLEES) {
        calltree_path(tree, best, &path);
    } else {
        NodeId leaf = best;
        for (NodeId node = best; node < nodes->end[best]; node++) {
            if (measure_node_width(tree, node, metric, false) >
                measure_node_width(tree, leaf, metric, false))
                leaf = node;
        }
        for (; leaf != nodes->parent[best]; leaf = nodes->parent[leaf])
            ARRAY_PUSH(&path, nodes->function[leaf]);
    }
    const FrameId found = outline_follow(outline, &path);
    ARRAY_FREE(&path);
    return outline_frame(outline, found)->function == function ? found : NONE;
}

bool outline_within(const Outline *outline, FrameId frame, FrameId ancestor)
{
    while (outline_frame(outline, frame)->depth > outline_frame(outline, ancestor)->depth)
        frame = outline_frame(outline, frame)->parent;
    return frame == ancestor;
}

FrameId outline_heaviest_child(Outline *outline, FrameId frame, MetricId metric)
{
    const Children children = outline_children(outline, frame);
    FrameId heaviest = NONE;
    double most = 0;
    for (uint32_t rank = 0; rank < children.count; rank++) {
        const double weight = outline_width(outline, children.at[rank], metric);
        if (weight > most) {
            heaviest = children.at[rank];
            most = weight;
        }
    }
    return heaviest;
}

/* What a frame does not pass on to any child. */
static double width_left(Outline *outline, FrameId frame, MetricId metric)
{
    const Children children = outline_children(outline, frame);
    double left = outline_width(outline, frame, metric);
    for (uint32_t rank = 0; rank < children.count; rank++)
        left -= outline_width(outline, children.at[rank], metric);
    return left;
}

FrameId outline_hot_spot(Outline *outline, FrameId from, MetricId metric)
{
    const double least_of_parent = 1.0 / 3;
    const double least_of_start = 0.1;
    const double most_spent = 0.9;
    const double least = outline_width(outline, from, metric) * least_of_start;
    FrameId frame = from;
    if (width_left(outline, from, metric) > outline_width(outline, from, metric) * most_spent)
        return from;
    for (FrameId child; (child = outline_heaviest_child(outline, frame, metric)) != NONE;) {
        const double weight = outline_width(outline, child, metric);
        const bool is_concentrated =
            weight >= least && weight >= width_left(outline, frame, metric) &&
            weight >= outline_width(outline, frame, metric) * least_of_parent;
        if (!is_concentrated && frame != from)
            break;
        frame = child;
    }
    return frame;
}
