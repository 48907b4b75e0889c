/* Private to the outline: a sandwich whose frames come from a call graph's edges, so that direct
 * callers and callees have the file's own figures rather than the inferred tree's. */
#ifndef MODEL_TREE_OUTLINE_GRAPH_H
#define MODEL_TREE_OUTLINE_GRAPH_H

#include "model/tree/outline.h"

bool outline_can_use_graph(const CallTree *tree);
void outline_use_graph(Outline *outline, const Table *table);
void outline_expand_from_graph(Outline *outline, FrameId parent);

/* While `parent` is being expanded: its child for the function, added at first sight. Entries
 * left by earlier expansions are all below its first child. */
FrameId outline_gather_child(Outline *outline, FrameId parent, FunctionId function);

static inline Cost *outline_costs_to_fill(Outline *outline, FrameId frame)
{
    return &outline->costs.at[(size_t)frame * outline->tree->column_count];
}

#endif
