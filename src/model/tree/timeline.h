/* The samples of each thread in order of time, with the stacks that a query leaves. Time ranges
 * are not applied: the timeline is where they are chosen. */
#ifndef MODEL_TREE_TIMELINE_H
#define MODEL_TREE_TIMELINE_H

#include "model/tree/timeline_slices.h"

/* Shows the busiest thread. NULL when no sample of the metric passes the query, or on being
 * cancelled (base/cancel.h). */
Timeline *timeline_new(const Profile *profile, const Query *query, MetricId metric);
void timeline_free(Timeline *timeline);

/* The same thread stays shown, but pointers to lanes become stale. */
void timeline_sort_lanes(Timeline *timeline, LaneOrder order);
/* Does nothing for a thread without a lane. */
void timeline_show_thread(Timeline *timeline, StringId thread);

static inline size_t timeline_lane_rank(const Timeline *timeline)
{
    return (size_t)(timeline->lane - timeline->lanes.at);
}

/* The frame in one row of a stack, or ROOT beneath its last row. */
NodeId timeline_frame(const Timeline *timeline, NodeId stack, uint32_t row);
/* True when two stacks have the same frames from row 0 down to `row`. */
bool timeline_same_frame(const Timeline *timeline, NodeId a, NodeId b, uint32_t row);
/* The unbroken stretch around a slice of the shown lane during which its frame in `row` is on the
 * stack. */
void timeline_extent(const Timeline *timeline, const Slice *slice, uint32_t row, double *from,
                     double *to);

/* The first slice that ends after this time; the count if none does. */
size_t lane_find(const Lane *lane, double time);
/* The slice at this moment, or NULL in a gap. */
const Slice *lane_slice_at(const Lane *lane, double time);

static inline double slice_weight(const Lane *lane, const Slice *slice)
{
    const bool is_last = slice == &ARRAY_LAST(&lane->slices);
    return (is_last ? lane->weight : slice[1].weight_before) - slice->weight_before;
}

/* The weight within a stretch of time: that of one slice, and that of all. */
double slice_weight_within(const Lane *lane, const Slice *slice, double from, double to);
double lane_weight(const Lane *lane, double from, double to);

#endif
