/* What a timeline holds, and how much time each sample takes up. The functions are private to
 * model/tree/timeline.c. */
#ifndef MODEL_TREE_TIMELINE_SLICES_H
#define MODEL_TREE_TIMELINE_SLICES_H

#include "model/query/reshape.h"
#include "model/tree/ancestry.h"

/* Slices are sorted, and neither overlap nor are empty. */
typedef struct {
    double start, end;
    double weight_before; /* The weight of all earlier slices. */
    NodeId node;          /* The innermost frame of its stack. */
    bool is_measured;     /* Its end was recorded, rather than inferred from a sampler's period. */
} Slice;

typedef struct {
    const Profile *profile;
    MetricId metric;
    bool is_inverted; /* Row 0 is a stack's innermost frame rather than its outermost. */
    bool weighs_time; /* A slice weighs its length, rather than bytes or a number of events. */
    Preorder nodes;   /* Top down, even when inverted: an inverted tree can be quadratic in size. */
    Ancestry ancestry;
    size_t function_count;
    Slots slots;
    size_t sample_count;
    IdArray threads;   /* Those with samples, busiest first. */
    double start, end; /* Of all threads together. */
    double origin;     /* What times are shown from, as in a range filter. */
    double period;     /* The usual time between the samples of a running thread. */

    StringId thread;
    ARRAY(Slice) slices;
    double weight; /* Of all slices. */
} Timeline;

static inline bool is_of_metric(const Timeline *timeline, const Sample *sample)
{
    return sample->metric == timeline->metric || sample->counter == timeline->metric;
}

/* The time between two samples of a running thread, for files whose samples are only instants. */
double timeline_find_period(const Timeline *timeline);
/* Replaces the slices with those of the timeline's thread. */
void timeline_cut_slices(Timeline *timeline);

#endif
