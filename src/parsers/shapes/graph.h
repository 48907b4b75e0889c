/* Builds a profile from a call graph: self costs and edges, but no stacks. The profile keeps the
 * graph's own figures, and gets an inferred tree that conserves every self cost. Each function
 * that the import has named is listed, with or without a cost. */
#ifndef PARSERS_SHAPES_GRAPH_H
#define PARSERS_SHAPES_GRAPH_H

#include "parsers/shapes/graph_state.h"

/* Add the cost metrics first, so that they are listed before `calls`. */
Graph graph_start(Import *import);
/* Completes the profile and frees the graph. */
void graph_finish(Graph *graph);

/* The metric `calls`, added at first use. A function's own count is its self value. */
MetricId graph_calls(Graph *graph);

void graph_add_self(Graph *graph, FunctionId function, MetricId metric, double value);
/* For files that state inclusive costs. Otherwise a total is self plus outgoing edges. */
void graph_add_total(Graph *graph, FunctionId function, MetricId metric, double value);

/* Finds or adds an edge. NONE when a function calls itself. */
EdgeId graph_edge(Graph *graph, FunctionId caller, FunctionId callee);
/* Adds to the callee's inclusive cost, or its count, under this caller. NONE is ignored. */
void graph_add_to_edge(Graph *graph, EdgeId edge, MetricId metric, double value);

#endif
