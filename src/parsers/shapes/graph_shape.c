#include "parsers/shapes/graph_shape.h"

#include "base/heap.h"

static int heavier_first(const void *left, const void *right, void *shape)
{
    const EdgeId a = *(const EdgeId *)left, b = *(const EdgeId *)right;
    const int order = ORDER(shape_weight(shape, b), shape_weight(shape, a));
    return order ? order : ORDER(a, b);
}

static EdgeGroups group_edges(const Shape *shape, bool by_caller)
{
    const Edge *edges = shape->graph->edges.at;
    const EdgeId edge_count = (EdgeId)shape->graph->edges.count;
    const EdgeGroups links = {NEW(EdgeList, shape->count), NEW_UNSET(EdgeId, edge_count)};
    for (EdgeId edge = 0; edge < edge_count; edge++)
        links.of[by_caller ? edges[edge].caller : edges[edge].callee].count++;
    EdgeId *end = links.all;
    for (FunctionId function = 0; function < shape->count; function++)
        links.of[function].at = end += links.of[function].count;
    for (EdgeId edge = edge_count; edge--;)
        *--links.of[by_caller ? edges[edge].caller : edges[edge].callee].at = edge;
    for (FunctionId function = 0; function < shape->count; function++)
        ARRAY_SORT(&links.of[function], heavier_first, shape);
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
    const EdgeList *outgoing = walk->shape->outgoing.of;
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
        const EdgeId edge = outgoing[function].at[walk->next_link[function]++];
        const FunctionId callee = walk->shape->graph->edges.at[edge].callee;
        if (walk->next_link[callee] == NONE &&
            (!walk->least_weight ||
             shape_weight(walk->shape, edge) >= walk->least_weight[callee])) {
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
            ARRAY_EACH (edge, &shape->incoming.of[member]) {
                const FunctionId caller = shape->graph->edges.at[*edge].caller;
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

Shape shape_of(const Profile *profile, MetricId guide)
{
    Shape shape = {.graph = &profile->graph,
                   .guide = guide,
                   .count = (uint32_t)symbols_count(profile->symbols)};
    shape.outgoing = group_edges(&shape, true);
    shape.incoming = group_edges(&shape, false);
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
        const double total = ledger_get(&shape->graph->totals, function, 0);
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
    bool *is_reached = NEW(bool, shape->count);
    Heap heap = entries_from_outside(shape, uncalled);
    while (heap.count) {
        const Weighted entry = heap_pop(&heap);
        const FunctionId function = entry.id % FROM_OUTSIDE;
        if (is_reached[function])
            continue;
        is_reached[function] = true;
        least_weight[function] = entry.weight * least_share;
        if (entry.id >= FROM_OUTSIDE)
            ARRAY_PUSH(&roots, function);
        ARRAY_EACH (edge, &shape->outgoing.of[function]) {
            const FunctionId callee = shape->graph->edges.at[*edge].callee;
            if (!is_reached[callee])
                heap_push(&heap, shape_weight(shape, *edge), callee);
        }
    }
    ARRAY_FREE(&heap);
    free(is_reached);
    return roots;
}

static int callers_first(const void *left, const void *right, void *context)
{
    const Shape *shape = context;
    const FunctionId a = *(const FunctionId *)left, b = *(const FunctionId *)right;
    const int order = ORDER(shape->component[b], shape->component[a]);
    return order ? order : ORDER(shape->position[b], shape->position[a]);
}

static void number_positions(Shape *shape)
{
    for (uint32_t position = 0; position < shape->count; position++)
        shape->position[shape->order[position]] = position;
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
    shape->order = walk.finished.at;
    shape->position = NEW_UNSET(uint32_t, shape->count);
    number_positions(shape);
    ARRAY_SORT(&walk.finished, callers_first, shape);
    number_positions(shape);
    ARRAY_FREE(&roots);
    free(walk.next_link);
    free(least_weight);
}

void shape_free(Shape *shape)
{
    free(shape->outgoing.of);
    free(shape->outgoing.all);
    free(shape->incoming.of);
    free(shape->incoming.all);
    free(shape->component);
    free(shape->order);
    free(shape->position);
}
