#include "tui/widgets/spotlight.h"

#include <math.h>

void spotlight_free(Spotlight *spotlight)
{
    free(spotlight->is_lit);
    ARRAY_FREE(&spotlight->nodes);
    ARRAY_FREE(&spotlight->nodes_by_function);
    ARRAY_FREE(&spotlight->function_starts);
    *spotlight = (Spotlight){0};
}

/* A counting sort. Each function's entry counts down from where its nodes end. */
static void sort_nodes_by_function(Spotlight *spotlight, const CallTree *tree)
{
    const Preorder *nodes = &tree->nodes;
    ARRAY_EXTEND(&spotlight->function_starts, symbols_count(tree->symbols) + 1, 0);
    ARRAY_EXTEND(&spotlight->nodes_by_function, nodes->count, 0);
    uint32_t *starts = spotlight->function_starts.at;
    for (NodeId node = 1; node < nodes->count; node++)
        starts[nodes->function[node]]++;
    for (size_t i = 1; i < spotlight->function_starts.count; i++)
        starts[i] += starts[i - 1];
    for (NodeId node = nodes->count - 1; node != ROOT; node--)
        spotlight->nodes_by_function.at[--starts[nodes->function[node]]] = node;
}

/* The inner calls of a recursion are left out, since the outermost has their width already. */
static void light_function(Spotlight *spotlight, const CallTree *tree, FunctionId function)
{
    if (!spotlight->function_starts.count)
        sort_nodes_by_function(spotlight, tree);
    spotlight->is_lit[function] = true;
    const uint32_t *starts = spotlight->function_starts.at;
    NodeId lit_until = ROOT;
    for (uint32_t i = starts[function]; i < starts[function + 1]; i++) {
        const NodeId node = spotlight->nodes_by_function.at[i];
        if (preorder_is_outermost(&tree->nodes, node, &lit_until))
            ARRAY_PUSH(&spotlight->nodes, node);
    }
}

static void light_matches(Spotlight *spotlight, const CallTree *tree, const Search *search)
{
    bool *is_lit = memcpy(spotlight->is_lit, search->matched, search->known_count * sizeof(bool));
    for (NodeId node = 1; node < tree->nodes.count; node++) {
        if (is_lit[tree->nodes.function[node]])
            ARRAY_PUSH(&spotlight->nodes, node);
    }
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
    spotlight->is_lit = NEW(bool, symbols_count(session->symbols));
    if (chosen != NONE)
        light_function(spotlight, session->tree, chosen);
    else
        light_matches(spotlight, session->tree, &session->search);
}

/* The number of lit nodes that come before this one. */
static size_t count_lit_before(const Spotlight *spotlight, NodeId node)
{
    size_t low = 0;
    for (size_t high = spotlight->nodes.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (spotlight->nodes.at[middle] < node)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A lit node's total includes the lit nodes beneath it, so those are passed over. */
static double width_between(const Spotlight *spotlight, const CallTree *tree, NodeId from,
                            NodeId end, MetricId metric)
{
    double width = 0;
    const size_t last = count_lit_before(spotlight, end);
    for (size_t i = count_lit_before(spotlight, from); i < last; i++) {
        const NodeId node = spotlight->nodes.at[i];
        if (node >= from) {
            width += measure_node_width(tree, node, metric, true);
            from = tree->nodes.end[node];
        }
    }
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

static int most_columns_first(const void *left, const void *right, void *context)
{
    (void)context;
    const HiddenLight *a = left;
    const HiddenLight *b = right;
    return a->columns != b->columns ? ORDER(b->columns, a->columns) : ORDER(a->cells.x, b->cells.x);
}

/* This is apportionment by the largest remainder. */
void spotlight_draw_hidden(const Spotlight *spotlight, HiddenLights *places)
{
    const Style style = {spotlight->chosen == NONE ? ROLE_MATCH : ROLE_CHOSEN, SWATCH_NEUTRAL};
    double columns = 0;
    ARRAY_EACH (place, places)
        columns += place->columns;
    long unlit = MAX(lround(columns), 1);
    ARRAY_EACH (place, places) {
        const Canvas lit = canvas_take_right(&place->cells, (int)place->columns);
        canvas_restyle(lit, style);
        place->columns -= lit.width;
        unlit -= lit.width;
    }
    ARRAY_SORT(places, most_columns_first, NULL);
    for (size_t i = 0; i < places->count && unlit > 0; i++) {
        const Canvas lit = canvas_take_right(&places->at[i].cells, 1);
        canvas_restyle(lit, style);
        unlit -= lit.width;
    }
}
