#include "model/tree/outline_expand.h"

#include "model/tree/outline_graph.h"

/* The items of a frame's children, with `next` still the child's own node. */
static void find_successors(Outline *outline, Frame frame)
{
    const Preorder *nodes = &outline->tree->nodes;
    const OutlineItem *items = outline->items.at + frame.first_item;
    if (outline->direction == TO_CALLERS) {
        ARRAY_RESERVE(&outline->successors, frame.item_count);
        OutlineItem *successor = outline->successors.at;
        for (uint32_t i = 0; i < frame.item_count; i++) {
            *successor = items[i];
            successor += items[i].next != ROOT;
        }
        outline->successors.count = (size_t)(successor - outline->successors.at);
        return;
    }
    outline->successors.count = 0;
    for (uint32_t i = 0; i < frame.item_count; i++) {
        const NodeId source = items[i].source;
        for (NodeId node = source + 1; node < nodes->end[source]; node = nodes->end[node])
            ARRAY_PUSH(&outline->successors, (OutlineItem){node, node});
    }
}

static void gather_children(Outline *outline, FrameId parent)
{
    /* A copy, which the compiler knows that the sums do not change. */
    const CallTree tree = *outline->tree;
    const FrameId first_child = outline_frame(outline, parent)->first_child;
    const bool is_bottom_up = outline_is_bottom_up(outline);
    const OutlineItem *item = outline->successors.at;
    for (size_t left = outline->successors.count; left--; item++) {
        if (left >= ROWS_AHEAD)
            calltree_expect_self(&tree, item[ROWS_AHEAD].source);
        const FrameId child =
            outline_gather_child(outline, parent, first_child, tree.nodes.function[item->next]);
        outline->frames.at[child].item_count++;
        outline->frames.at[child].node = item->next;
        costs_add_item(&outline->costs.at[(size_t)child * tree.column_count], &tree, *item,
                       is_bottom_up);
    }
    if (is_bottom_up && parent == ROOT) {
        for (size_t i = tree.column_count; i < outline->costs.count; i++)
            outline->costs.at[i].self = outline->costs.at[i].total;
    }
}

static void expand_from_tree(Outline *outline, FrameId parent)
{
    const Preorder nodes = outline->tree->nodes;
    const Frame frame = *outline_frame(outline, parent);
    find_successors(outline, frame);
    gather_children(outline, parent);

    /* The parent is done with its items, so the children take their place if they fit. */
    size_t position = frame.first_item;
    if (outline->successors.count > frame.item_count) {
        position = outline->items.count;
        ARRAY_EXTEND(&outline->items, position + outline->successors.count, 0);
    }
    for (FrameId child = frame.first_child; child < outline->frames.count; child++) {
        position += outline->frames.at[child].item_count;
        outline->frames.at[child].first_item = (uint32_t)position;
    }
    for (size_t i = outline->successors.count; i--;) {
        const OutlineItem item = outline->successors.at[i];
        const FrameId child = outline->child_of_function.at[nodes.function[item.next]];
        outline->items.at[--outline->frames.at[child].first_item] =
            (OutlineItem){item.source, nodes.parent[item.next]};
    }
}

void outline_expand_once(Outline *outline, FrameId frame)
{
    const FrameId first_child = (FrameId)outline->frames.count;
    outline->frames.at[frame].first_child = first_child;
    if (outline->graph_table)
        outline_expand_from_graph(outline, frame);
    else
        expand_from_tree(outline, frame);
    outline->frames.at[frame].child_count = (uint32_t)outline->frames.count - first_child;
}
