/* Private to the outline: works out a frame's children. */
#ifndef MODEL_TREE_OUTLINE_EXPAND_H
#define MODEL_TREE_OUTLINE_EXPAND_H

#include "model/tree/outline_frames.h"

/* Makes a frame's children from its items. */
void outline_expand_once(Outline *outline, FrameId frame);

static inline bool outline_is_bottom_up(const Outline *outline)
{
    return outline->direction == TO_CALLERS && outline_frame(outline, ROOT)->function == NONE;
}

static inline void costs_add_item(Cost *costs, const CallTree *tree, OutlineItem item,
                                  bool is_bottom_up)
{
    if (is_bottom_up) {
        costs_add_to_total(costs, tree, item.source);
    } else {
        costs_add_to_total(costs, tree, tree->total_row[item.source]);
        costs_add_to_self(costs, tree, tree->self_row[item.source]);
    }
}

#endif
