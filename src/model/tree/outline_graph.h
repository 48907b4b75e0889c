/* Private to the outline: a sandwich whose frames come from a call graph's edges, so that direct
 * callers and callees have the file's own figures rather than the inferred tree's. */
#ifndef MODEL_TREE_OUTLINE_GRAPH_H
#define MODEL_TREE_OUTLINE_GRAPH_H

#include "model/tree/outline_frames.h"

bool outline_can_use_graph(const CallTree *tree);
void outline_use_graph(Outline *outline, const Table *table);
void outline_expand_from_graph(Outline *outline, FrameId parent);

#endif
