/* The samples of one thread in order of time, with the stacks that a query leaves. Time ranges
 * are not applied: the timeline is where they are chosen. */
#ifndef MODEL_TREE_TIMELINE_H
#define MODEL_TREE_TIMELINE_H

#include "model/tree/timeline_slices.h"

/* Shows the busiest thread. NULL when no sample of the metric passes the query. */
Timeline *timeline_new(const Profile *profile, const Query *query, MetricId metric);
void timeline_free(Timeline *timeline);

void timeline_show_thread(Timeline *timeline, StringId thread);

/* The thread that is shown, unless only others run the function: then the busiest of those. */
StringId timeline_thread_with(const Timeline *timeline, FunctionId function);
/* The place of the thread that is shown among `threads`. */
size_t timeline_thread_rank(const Timeline *timeline);

/* The frame in one row of a stack, or ROOT beneath its last row. */
NodeId timeline_frame(const Timeline *timeline, NodeId stack, uint32_t row);
/* True when two stacks have the same frames from row 0 down to `row`. */
bool timeline_same_frame(const Timeline *timeline, NodeId a, NodeId b, uint32_t row);

/* The first slice that ends after this time; the count if none does. */
size_t timeline_find(const Timeline *timeline, double time);
/* The slice at this moment, or NULL in a gap. */
const Slice *timeline_slice_at(const Timeline *timeline, double time);
/* The weight within a stretch of time: that of one slice, and that of all. */
double slice_weight_within(const Timeline *timeline, const Slice *slice, double from, double to);
double timeline_weight(const Timeline *timeline, double from, double to);
/* The unbroken stretch around a slice during which its frame in `row` is on the stack. */
void timeline_extent(const Timeline *timeline, const Slice *slice, uint32_t row, double *from,
                     double *to);

#endif
