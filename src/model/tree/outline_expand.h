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

/* Adds an item to a Cost for each column. Bottom up, a node's self is a total of its callers. */
static inline void costs_add_item(Cost *costs, const CallTree *tree, OutlineItem item,
                                  bool is_bottom_up)
{
    for (Side which = SIDE_NEWER; which < tree->side_count; which++) {
        const TreeSide *side = &tree->sides[which];
        const RowId self = side->self_row[item.source];
        const double *totals = side_row(side, is_bottom_up ? self : side->total_row[item.source]);
        for (size_t metric = 0; metric < side->width; metric++)
            costs[metric].total += totals[metric];
        for (size_t metric = 0; !is_bottom_up && metric < side->width; metric++)
            costs[metric].self += side_row(side, self)[metric];
        costs += side->width;
    }
}

#endif
