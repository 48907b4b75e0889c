/* What a timeline holds, and how much time each sample takes up. The function is private to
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
    bool is_idle;
} Slice;

/* One thread's time. */
typedef struct {
    StringId thread;
    ARRAY(Slice) slices;
    double weight; /* Of all its slices. */
    double work;   /* The metric's sum over its samples, without idle time. */
} Lane;

typedef enum { LANES_BUSIEST_FIRST, LANES_EARLIEST_FIRST, LANES_BY_NAME } LaneOrder;

typedef struct {
    const Profile *profile;
    MetricId metric;
    bool is_inverted; /* Row 0 is a stack's innermost frame rather than its outermost. */
    bool weighs_time; /* A slice weighs its length, rather than bytes or a number of events. */
    Preorder nodes;   /* Top down, even when inverted: an inverted tree can be quadratic in size. */
    Ancestry ancestry;
    size_t function_count;
    Slots slots;
    double start, end; /* Of all threads together. */
    double origin;     /* What times are shown from, as in a range filter. */
    double period;     /* The usual time between the samples of a running thread. */

    ARRAY(Lane) lanes; /* Of the threads that have samples. */
    LaneOrder order;
    const Lane *lane; /* The one that is shown, or has the cursor. */
} Timeline;

/* Makes the lanes, in no order, and sets `start`, `end` and `period`. */
void timeline_cut_slices(Timeline *timeline);

#endif
