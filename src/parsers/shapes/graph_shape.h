/* The structure of a call graph: who calls whom, its cycles, and an order from callers to callees.
 * Nothing here recurses, and the time is that of sorting the edges. */
#ifndef PARSERS_SHAPES_GRAPH_SHAPE_H
#define PARSERS_SHAPES_GRAPH_SHAPE_H

#include "parsers/shapes/graph_state.h"

/* An edge as seen from one of its ends. */
typedef struct {
    EdgeId edge;
    FunctionId other;
} Neighbour;

typedef struct {
    Neighbour *at;
    uint32_t count;
} Neighbours;

/* Edges grouped by one of their ends, heaviest first. */
typedef struct {
    Neighbours *of; /* For each function, a part of `all`. */
    Neighbour *all;
} EdgeGroups;

typedef struct {
    const CallGraph *graph;
    MetricId guide;  /* What makes an edge heavy. */
    double *weights; /* Of each edge, by that. */
    uint32_t count;  /* Of functions. */
    EdgeGroups outgoing, incoming;
    /* For each function. The members of a cycle share a number, and callees have lower ones. */
    uint32_t *component;

    /* Set by shape_order(). */
    FunctionId *order;
    uint32_t *position; /* Of each function in `order`. */
} Shape;

Shape shape_of(const CallGraph *graph, uint32_t function_count, MetricId guide);
/* Puts callers before callees. Only edges inside a cycle lead backwards: those that close it, and
 * some light ones. `uncalled` is each function's cost outside any caller. Needs graph->totals. */
void shape_order(Shape *shape, const double *uncalled);
void shape_free(Shape *shape);

#endif
