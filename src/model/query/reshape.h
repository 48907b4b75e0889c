/* Applies a query to a profile's stacks, leaving the profile alone. Selection comes first (focus,
 * drop, labels, time), then reshaping (inlining and lines, hide, group, flatten). */
#ifndef MODEL_QUERY_RESHAPE_H
#define MODEL_QUERY_RESHAPE_H

#include "model/query/query.h"
#include "model/query/slots.h"

/* The frames that a query takes out of every stack. */
typedef struct {
    bool *hidden; /* By function; NULL when none is. */
    bool merges_inlined;
} FrameFilter;

static inline bool frame_is_visible(const FrameFilter *filter, const Location *location)
{
    return !(filter->hidden && filter->hidden[location->function]) &&
           !(filter->merges_inlined && location->inlined_into != NO_LOCATION);
}

/* It points into itself, so it must not move. */
typedef struct {
    Slots slots;
    FrameFilter frames;
    char *own_code;         /* What was taken as the user's own, in short; NULL unless asked for. */
    const Weights *weights; /* By record: the profile's, or `ranged`. */
    Weights ranged;
    double start;     /* With a time range, profile_start(). */
    uint64_t untimed; /* With a time range, select_untimed_metrics(). */

    /* A branch of the profile's symbols, with the functions that stand for groups, lines and what
     * is hidden; NULL when the query needs none. A query gives them the same ids every time. */
    Symbols *symbols;

    const StackArray *stacks; /* The profile's, or one of these two. */
    StackArray spliced;
    Stacks rebuilt;
} Reshaped;

/* The first step, and the only one that can fail: false, with nothing to free, when a pattern is
 * too slow. It leaves the time range to the next. */
bool reshape_select(Reshaped *reshaped, const Profile *profile, const Query *query, Error *error);
/* Optional, since the timeline shows what lies outside the range too. */
void reshape_range(Reshaped *reshaped, const Profile *profile, const Query *query);
void reshape_stacks(Reshaped *reshaped, const Profile *profile, const Query *query);

/* For whoever has made a tree of the stacks, and goes on using the rest. */
void reshaped_free_stacks(Reshaped *reshaped);
void reshaped_free(Reshaped *reshaped);

#endif
