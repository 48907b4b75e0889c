/* A tree of frames to draw: the whole profile top down or bottom up, or the callees or callers
 * of one function, merged. A frame's children are worked out when first asked for, since a whole
 * inverted tree can be many times the size of the profile. */
#ifndef MODEL_TREE_OUTLINE_H
#define MODEL_TREE_OUTLINE_H

#include "model/tree/outline_frames.h"

/* Valid until the outline next expands a frame. */
typedef struct {
    const FrameId *at;
    uint32_t count;
} Children;

/* The whole tree: top down, or bottom up. */
Outline *outline_whole(const CallTree *tree, Direction direction);
/* One half of a sandwich. Where the subject recurses, its outermost call stands for all. */
Outline *outline_around(const Table *table, FunctionId subject, Direction direction);
void outline_free(Outline *outline);

/* The order of children from now on. It starts as by name. */
void outline_set_order(Outline *outline, Measure order);
Children outline_children(Outline *outline, FrameId frame);
/* NONE when there is no such child. */
FrameId outline_child(Outline *outline, FrameId frame, FunctionId function);

/* Replaces `path` with the functions from beneath the root down to the frame. */
void outline_path(const Outline *outline, FrameId frame, IdArray *path);
/* The frame at each depth, from the root down to this one, for the caller to free. */
IdArray outline_lineage(const Outline *outline, FrameId frame);
/* The frame that a path leads to. Steps that are no longer there are passed over. */
FrameId outline_follow(Outline *outline, const IdArray *path);
/* In a whole tree, a heavy frame of the function, or NONE. */
FrameId outline_find(Outline *outline, FunctionId function, MetricId metric);
/* True when `frame` is `ancestor` or lies beneath it. */
bool outline_within(const Outline *outline, FrameId frame, FrameId ancestor);

/* NONE when no child has any of the metric. */
FrameId outline_heaviest_child(Outline *outline, FrameId frame, MetricId metric);
/* Follows the heaviest children to where the cost divides or is spent. It takes at least one step,
 * unless `from` spends nearly all itself. */
FrameId outline_hot_spot(Outline *outline, FrameId from, MetricId metric);

static inline bool outline_is_top_down(const Outline *outline)
{
    return outline->direction == TO_CALLEES && outline_frame(outline, ROOT)->function == NONE;
}

/* MEASURE_WIDTH, of a frame. */
static inline double outline_width(const Outline *outline, FrameId frame, MetricId metric)
{
    const Change total = costs_change(outline->tree, outline_costs(outline, frame), metric, true);
    return total.after + total.before;
}

#endif
