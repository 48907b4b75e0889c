/* The samples of one thread in order of time, with the stacks that a query leaves. Time ranges
 * are not applied: the timeline is where they are chosen. */
#ifndef MODEL_TREE_TIMELINE_H
#define MODEL_TREE_TIMELINE_H

#include "model/query/reshape.h"
#include "model/tree/preorder.h"

/* Slices are sorted, and neither overlap nor are empty. */
typedef struct {
    double start, end;
    double busy_before; /* The length of all earlier slices. */
    NodeId node;
} Slice;

typedef struct {
    const Profile *profile;
    MetricId metric;
    Preorder nodes;
    Slots slots;
    size_t sample_count;
    IdArray threads;   /* Those with samples, busiest first. */
    double start, end; /* Of all threads together. */

    StringId thread;
    ARRAY(Slice) slices;
} Timeline;

/* Shows the busiest thread. NULL when no sample of the metric passes the query. */
Timeline *timeline_new(const Profile *profile, const Query *query, MetricId metric);
void timeline_free(Timeline *timeline);

void timeline_show_thread(Timeline *timeline, StringId thread);

/* The thread that is shown, unless only others run the function: then the busiest of those. */
StringId timeline_thread_with(const Timeline *timeline, FunctionId function);
/* The place of the thread that is shown among `threads`. */
size_t timeline_thread_rank(const Timeline *timeline);
/* Replaces `stack` with the nodes of a slice, outermost first; with none for NULL. */
void timeline_list_stack(const Timeline *timeline, const Slice *slice, IdArray *stack);

/* The first slice that ends after this time; the count if none does. */
size_t timeline_find(const Timeline *timeline, double time);
/* The slice that stands for a stretch of time: the one at its middle, else the first within it.
 * NULL in a gap. */
const Slice *timeline_pick(const Timeline *timeline, double from, double to);
/* The fraction of a stretch that slices cover. */
double timeline_activity(const Timeline *timeline, double from, double to);
/* The unbroken stretch around a slice during which `node` is on the stack. */
void timeline_extent(const Timeline *timeline, const Slice *slice, NodeId node, double *from,
                     double *to);

#endif
