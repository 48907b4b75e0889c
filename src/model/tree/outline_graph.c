#include "model/tree/outline_graph.h"

#include "base/number.h"

#include <math.h>

bool outline_can_use_graph(const CallTree *tree)
{
    const Profile *profile = tree->profile;
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (!profile->metrics[metric].from_graph && !is_own_count(&profile->metrics[metric]))
            return false;
    }
    return tree->plain && profile->graph.edges.count;
}

/* Chains together the edges that lead on from each function. */
void outline_use_graph(Outline *outline, const Table *table)
{
    outline->graph_table = table;
    ARRAY_EXTEND(&outline->set_nodes, 1, 0);
    const CallGraph *graph = &outline->tree->profile->graph;
    ARRAY_EXTEND(&outline->first_edge, outline->child_of_function.count, ARRAY_FILL_NONE);
    for (uint32_t row = 0; row < graph->edges.count; row++) {
        const Edge edge = graph->edges.at[row];
        uint32_t *first =
            &outline->first_edge.at[outline->direction == TO_CALLEES ? edge.caller : edge.callee];
        ARRAY_PUSH(&outline->next_edge, *first);
        *first = row;
    }
}

/* A path stops short of a function that is on it already. Walking up to find out would be quadratic
 * in a long chain, so each expanded frame has the set of its path's functions, which shares all
 * but one branch with its parent's set. */
static uint32_t set_with(Outline *outline, uint32_t set, FunctionId function)
{
    const uint32_t result = (uint32_t)outline->set_nodes.count;
    for (size_t range = outline->first_edge.count; range; range /= 2, function /= 2) {
        SetNode copy = outline->set_nodes.at[set];
        set = copy.halves[function % 2];
        copy.halves[function % 2] = (uint32_t)outline->set_nodes.count + (range > 1);
        ARRAY_PUSH(&outline->set_nodes, copy);
    }
    return result;
}

static bool set_has(const Outline *outline, uint32_t set, FunctionId function)
{
    for (size_t range = outline->first_edge.count; set && range; range /= 2, function /= 2)
        set = outline->set_nodes.at[set].halves[function % 2];
    return set != 0;
}

static uint32_t make_path_set(Outline *outline, FrameId id)
{
    const Frame *frame = outline_frame(outline, id);
    ARRAY_EXTEND(&outline->path_sets, outline->frames.count, 0);
    const uint32_t above = id == ROOT ? 0 : outline->path_sets.at[frame->parent];
    return outline->path_sets.at[id] = set_with(outline, above, frame->function);
}

/* Direct neighbours get the file's own figures. Further out, an edge is scaled by the part of its
 * function that the frame stands for. */
static void gather_edge(Outline *outline, FrameId parent, FunctionId neighbour, uint32_t row)
{
    const Profile *profile = outline->tree->profile;
    const FrameId child = outline_gather_child(
        outline, parent, outline_frame(outline, parent)->first_child, neighbour);
    const Cost *outer = table_costs(outline->graph_table, outline_frame(outline, parent)->function);
    const Cost *inner = table_costs(outline->graph_table, neighbour);
    for (MetricId column = 0; column < outline->tree->column_count; column++) {
        const Cost whole = outline_costs(outline, parent)[column];
        const double edge = matrix_get(&profile->graph.edge_costs, row, column);
        Cost *cost = &outline_costs_to_fill(outline, child)[column];
        if (is_own_count(column_metric(profile, column))) {
            cost->total += parent == ROOT ? edge : edge * share_of(whole.self, outer[column].self);
            cost->self = cost->total;
            continue;
        }
        cost->total += parent == ROOT ? edge : edge * share_of(whole.total, outer[column].total);
        cost->total = fmin(cost->total, fmin(whole.total, inner[column].total));
    }
}

/* gprof gives the calls within a cycle a count but no cost. Such neighbours share what the others
 * leave of the frame, by those counts. */
static void share_by_calls(Outline *outline, FrameId parent, MetricId column, MetricId calls)
{
    const FrameId first = outline_frame(outline, parent)->first_child;
    const Cost whole = outline_costs(outline, parent)[column];
    double left = whole.total - (outline->direction == TO_CALLEES ? whole.self : 0);
    double costless_calls = 0;
    for (FrameId child = first; child < outline->frames.count; child++) {
        const Cost *costs = outline_costs(outline, child);
        left -= costs[column].total;
        costless_calls += costs[column].total == 0 ? costs[calls].total : 0;
    }
    for (FrameId child = first; left > 0 && child < outline->frames.count; child++) {
        Cost *costs = outline_costs_to_fill(outline, child);
        const Cost most =
            table_costs(outline->graph_table, outline_frame(outline, child)->function)[column];
        if (costs[column].total == 0)
            costs[column].total =
                fmin(left * share_of(costs[calls].total, costless_calls), most.total);
    }
}

/* A callee has its usual part of self cost; a caller, that of the subject. */
static void settle_selves(Outline *outline, FrameId parent, MetricId column)
{
    for (FrameId child = outline_frame(outline, parent)->first_child; child < outline->frames.count;
         child++) {
        const FrameId model = outline->direction == TO_CALLEES ? child : ROOT;
        const Cost usual =
            table_costs(outline->graph_table, outline_frame(outline, model)->function)[column];
        Cost *cost = &outline_costs_to_fill(outline, child)[column];
        cost->self = usual.self * share_of(cost->total, usual.total);
    }
}

/* True for a caller that only the path itself calls. It is a turn of a recursion and no way in, so
 * the other callers already have all of its cost. */
static bool only_leads_back(const Outline *outline, uint32_t path, FunctionId caller)
{
    const Edge *edges = outline->tree->profile->graph.edges.at;
    uint32_t row = outline->first_edge.at[caller];
    if (row == NONE)
        return false;
    while (row != NONE && set_has(outline, path, edges[row].caller))
        row = outline->next_edge.at[row];
    return row == NONE;
}

void outline_expand_from_graph(Outline *outline, FrameId parent)
{
    const CallGraph *graph = &outline->tree->profile->graph;
    const uint32_t path = make_path_set(outline, parent);
    for (uint32_t row = outline->first_edge.at[outline_frame(outline, parent)->function];
         row != NONE; row = outline->next_edge.at[row]) {
        const Edge edge = graph->edges.at[row];
        const FunctionId neighbour = outline->direction == TO_CALLEES ? edge.callee : edge.caller;
        if (!calltree_has(outline->tree, neighbour) || set_has(outline, path, neighbour))
            continue;
        if (outline->direction == TO_CALLEES || parent == ROOT ||
            !only_leads_back(outline, path, neighbour))
            gather_edge(outline, parent, neighbour, row);
    }
    const Profile *profile = outline->tree->profile;
    const MetricId calls = profile_find_metric(profile, text_of("calls"));
    for (MetricId column = 0; column < outline->tree->column_count; column++) {
        const MetricId metric = column % profile->metric_count;
        if (!profile->metrics[metric].from_graph)
            continue;
        if (calls != NONE)
            share_by_calls(outline, parent, column, column - metric + calls);
        settle_selves(outline, parent, column);
    }
}
