/* Infers stacks from a call graph, assuming that a function behaves alike under all its callers. */
#ifndef PARSERS_SHAPES_GRAPH_TREE_H
#define PARSERS_SHAPES_GRAPH_TREE_H

#include "parsers/shapes/graph_shape.h"

/* Adds each self cost to the profile, whole numbers in whole parts. The shape must be ordered. The
 * tree has at most a node for each function and edge, and a fixed number more. */
void graph_infer_tree(const Graph *graph, const Shape *shape, const double *uncalled);

#endif
