#include "parsers/shapes/graph_shape.h"

#include "base/heap.h"
#include "model/tree/rank.h"

#include <math.h>

/* Edges of one weight keep their order. */
static EdgeId *heaviest_first(const Shape *shape)
{
    const size_t count = shape->graph->edges.count;
    Ranked *entries = NEW_UNSET(Ranked, count);
    for (EdgeId edge = 0; edge < count; edge++)
        entries[edge] = (Ranked){.key = shape->weights[edge], .id = edge};
    EdgeId *edges = NEW_UNSET(EdgeId, count);
    rank_stably(entries, count, edges);
    free(entries);
    return edges;
}

static EdgeGroups group_edges(const Shape *shape, const EdgeId *sorted, bool by_caller)
{
    const Edge *edges = shape->graph->edges.at;
    const EdgeId edge_count = (EdgeId)shape->graph->edges.count;
    const EdgeGroups links = {NEW(Neighbours, shape->count), NEW_UNSET(Neighbour, edge_count)};
    for (EdgeId edge = 0; edge < edge_count; edge++)
        links.of[by_caller ? edges[edge].caller : edges[edge].callee].count++;
    Neighbour *end = links.all;
    for (FunctionId function = 0; function < shape->count; function++)
        links.of[function].at = end += links.of[function].count;
    for (size_t i = edge_count; i--;) {
        const Edge ends = edges[sorted[i]];
        *--links.of[by_caller ? ends.caller : ends.callee].at =
            (Neighbour){sorted[i], by_caller ? ends.callee : ends.caller};
    }
    return links;
}

/* A depth-first walk along the outgoing edges, heaviest first. */
typedef struct {
    const Shape *shape;
    const double *least_weight; /* Optional: a lighter edge does not lead into the function. */
    uint32_t *next_link;        /* NONE for a function that has not been reached. */
    IdArray finished;           /* Callees before their callers. */
} Walk;

static void walk_from(Walk *walk, FunctionId start)
{
    const Neighbours *outgoing = walk->shape->outgoing.of;
    if (walk->next_link[start] != NONE)
        return;
    IdArray path = {0};
    ARRAY_PUSH(&path, start);
    walk->next_link[start] = 0;
    while (path.count) {
        const FunctionId function = ARRAY_LAST(&path);
        if (walk->next_link[function] == outgoing[function].count) {
            ARRAY_PUSH(&walk->finished, ARRAY_POP(&path));
            continue;
        }
        const Neighbour link = outgoing[function].at[walk->next_link[function]++];
        const FunctionId callee = link.other;
        if (walk->next_link[callee] == NONE &&
            (!walk->least_weight ||
             walk->shape->weights[link.edge] >= walk->least_weight[callee])) {
            walk->next_link[callee] = 0;
            ARRAY_PUSH(&path, callee);
        }
    }
    ARRAY_FREE(&path);
}

/* Kosaraju's algorithm: in reverse order of finishing, a function's callers that have no component
 * yet are in its own. */
static void find_components(Shape *shape)
{
    Walk walk = {.shape = shape, .next_link = ids_new(shape->count)};
    for (FunctionId function = 0; function < shape->count; function++)
        walk_from(&walk, function);
    shape->component = ids_new(shape->count);
    IdArray members = {0};
    while (walk.finished.count) {
        const FunctionId first = ARRAY_POP(&walk.finished);
        if (shape->component[first] != NONE)
            continue;
        shape->component[first] = (uint32_t)walk.finished.count;
        ARRAY_PUSH(&members, first);
        while (members.count) {
            const FunctionId member = ARRAY_POP(&members);
            ARRAY_EACH (link, &shape->incoming.of[member]) {
                const FunctionId caller = link->other;
                if (shape->component[caller] == NONE) {
                    shape->component[caller] = shape->component[first];
                    ARRAY_PUSH(&members, caller);
                }
            }
        }
    }
    ARRAY_FREE(&members);
    ARRAY_FREE(&walk.finished);
    free(walk.next_link);
}

Shape shape_of(const CallGraph *graph, uint32_t function_count, MetricId guide)
{
    Shape shape = {.graph = graph, .guide = guide, .count = function_count};
    shape.weights = NEW_UNSET(double, shape.graph->edges.count);
    for (EdgeId edge = 0; edge < shape.graph->edges.count; edge++)
        shape.weights[edge] = matrix_get(&shape.graph->edge_costs, edge, guide);
    EdgeId *sorted = heaviest_first(&shape);
    shape.outgoing = group_edges(&shape, sorted, true);
    shape.incoming = group_edges(&shape, sorted, false);
    free(sorted);
    find_components(&shape);
    return shape;
}

/* A way into a function is queued under the function's id, plus this when it comes from outside
 * the graph rather than from a caller that has been reached. */
#define FROM_OUTSIDE 0x80000000U

/* A cycle that nothing calls must start somewhere. Its members get weights below any edge's, in
 * the order of their totals. */
static Heap entries_from_outside(const Shape *shape, const double *uncalled)
{
    bool *is_called = NEW(bool, shape->count);
    ARRAY_EACH (edge, &shape->graph->edges) {
        const uint32_t component = shape->component[edge->callee];
        is_called[component] |= component != shape->component[edge->caller];
    }
    Heap heap = {0};
    for (FunctionId function = 0; function < shape->count; function++) {
        const double total = matrix_get(&shape->graph->totals, function, 0);
        if (uncalled[function] > 0)
            heap_push(&heap, uncalled[function], function + FROM_OUTSIDE);
        else if (!is_called[shape->component[function]])
            heap_push(&heap, -1 / (1 + total), function + FROM_OUTSIDE);
    }
    free(is_called);
    return heap;
}

/* Reaches each function by the heaviest way there is, as Prim's algorithm does, and sets how heavy
 * another way must be to count beside it. Returns the functions that are reached from outside. */
static IdArray find_main_entries(const Shape *shape, const double *uncalled, double *least_weight)
{
    const double least_share = 0.25;
    IdArray roots = {0};
    /* The heaviest edge into each function so far; a lighter one need not be queued. */
    double *best = NEW_UNSET(double, shape->count);
    for (FunctionId function = 0; function < shape->count; function++)
        best[function] = -1;
    const double reached = INFINITY;
    Heap heap = entries_from_outside(shape, uncalled);
    while (heap.count) {
        const Weighted entry = heap_pop(&heap);
        const FunctionId function = entry.id % FROM_OUTSIDE;
        if (best[function] == reached)
            continue;
        best[function] = reached;
        least_weight[function] = entry.weight * least_share;
        if (entry.id >= FROM_OUTSIDE)
            ARRAY_PUSH(&roots, function);
        ARRAY_EACH (link, &shape->outgoing.of[function]) {
            if (shape->weights[link->edge] > best[link->other])
                heap_push(&heap, best[link->other] = shape->weights[link->edge], link->other);
        }
    }
    ARRAY_FREE(&heap);
    free(best);
    return roots;
}

/* By component, and within one in reverse order of finishing. */
static void put_callers_first(Shape *shape, const IdArray *finished)
{
    uint32_t *start = NEW(uint32_t, shape->count);
    for (FunctionId function = 0; function < shape->count; function++)
        start[shape->component[function]]++;
    for (uint32_t component = shape->count, end = 0; component--;)
        start[component] = end += start[component];
    shape->order = NEW_UNSET(FunctionId, shape->count);
    shape->position = NEW_UNSET(uint32_t, shape->count);
    ARRAY_EACH (function, finished) {
        shape->position[*function] = --start[shape->component[*function]];
        shape->order[shape->position[*function]] = *function;
    }
    free(start);
}

/* A depth-first walk turns only true recursion backwards. But if it followed every edge, a rare
 * call could reach a function first and make its usual caller look like the recursion. */
void shape_order(Shape *shape, const double *uncalled)
{
    double *least_weight = NEW(double, shape->count);
    IdArray roots = find_main_entries(shape, uncalled, least_weight);
    Walk walk = {.shape = shape, .least_weight = least_weight, .next_link = ids_new(shape->count)};
    ARRAY_RESERVE(&walk.finished, shape->count);
    ARRAY_EACH (root, &roots)
        walk_from(&walk, *root);
    put_callers_first(shape, &walk.finished);
    ARRAY_FREE(&walk.finished);
    ARRAY_FREE(&roots);
    free(walk.next_link);
    free(least_weight);
}

void shape_free(Shape *shape)
{
    free(shape->weights);
    free(shape->outgoing.of);
    free(shape->outgoing.all);
    free(shape->incoming.of);
    free(shape->incoming.all);
    free(shape->component);
    free(shape->order);
    free(shape->position);
}
