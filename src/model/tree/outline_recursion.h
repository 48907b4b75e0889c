/* Private to the outline: callers within a deep recursion. There, nearly all of a frame's items go
 * on to the same caller at every level, and moving each of them along would take quadratic time. */
#ifndef MODEL_TREE_OUTLINE_RECURSION_H
#define MODEL_TREE_OUTLINE_RECURSION_H

#include "model/tree/outline.h"

bool outline_is_in_recursion(const Outline *outline, FrameId frame);
/* Expands the frame, and its descendants along its longest stack for as long as that has company.
 */
void outline_expand_recursion(Outline *outline, FrameId frame);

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
