/* Private to the timeline: how much time each sample takes up. */
#ifndef MODEL_TREE_TIMELINE_SLICES_H
#define MODEL_TREE_TIMELINE_SLICES_H

#include "model/tree/timeline.h"

static inline bool is_of_metric(const Timeline *timeline, const Sample *sample)
{
    return sample->metric == timeline->metric || sample->counter == timeline->metric;
}

/* The time between two samples of a running thread, for files whose samples are only instants. */
double timeline_find_period(const Timeline *timeline);
/* Replaces the slices with those of the timeline's thread. */
void timeline_cut_slices(Timeline *timeline);

#endif
