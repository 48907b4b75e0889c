#include "tui/widgets/spotlight.h"

void spotlight_free(Spotlight *spotlight)
{
    free(spotlight->is_lit);
    ARRAY_FREE(&spotlight->nodes);
    *spotlight = (Spotlight){0};
}

void spotlight_aim(Spotlight *spotlight, const Session *session, FunctionId chosen)
{
    if (spotlight->is_lit && spotlight->chosen == chosen &&
        spotlight->search_generation == session->search.generation)
        return;
    free(spotlight->is_lit);
    spotlight->is_lit = NULL;
    spotlight->nodes.count = 0;
    spotlight->chosen = chosen;
    spotlight->search_generation = session->search.generation;
    if (chosen == NONE && !session->search.matched)
        return;
    const size_t count = symbols_count(session->symbols);
    bool *is_lit = spotlight->is_lit = NEW(bool, count);
    if (chosen != NONE)
        is_lit[chosen] = true;
    else
        memcpy(is_lit, session->search.matched, session->search.known_count * sizeof *is_lit);
    const Preorder *nodes = &session->tree->nodes;
    for (NodeId node = 1; node < nodes->count; node++) {
        if (is_lit[nodes->function[node]])
            ARRAY_PUSH(&spotlight->nodes, node);
    }
}

/* The first lit node from `from` on, or NONE. */
static NodeId next_lit(const Spotlight *spotlight, NodeId from)
{
    size_t low = 0;
    for (size_t high = spotlight->nodes.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (spotlight->nodes.at[middle] < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low < spotlight->nodes.count ? spotlight->nodes.at[low] : NONE;
}

/* A lit node's total includes the lit nodes beneath it. */
static double width_between(const Spotlight *spotlight, const CallTree *tree, NodeId from,
                            NodeId end, MetricId metric)
{
    double width = 0;
    for (NodeId node = next_lit(spotlight, from); node < end;
         node = next_lit(spotlight, tree->nodes.end[node]))
        width += measure_node_width(tree, node, metric, true);
    return width;
}

double spotlight_width(const Spotlight *spotlight, const Outline *outline, FrameId frame,
                       FrameId except, MetricId metric)
{
    if (spotlight->is_lit[outline_frame(outline, frame)->function])
        return outline_width(outline, frame, metric);
    if (!outline_is_top_down(outline))
        return 0;
    const CallTree *tree = outline->tree;
    const NodeId node = outline_frame(outline, frame)->node;
    const NodeId end = tree->nodes.end[node];
    if (except == NONE)
        return width_between(spotlight, tree, node, end, metric);
    const NodeId gap = outline_frame(outline, except)->node;
    return width_between(spotlight, tree, node, gap, metric) +
           width_between(spotlight, tree, tree->nodes.end[gap], end, metric);
}
