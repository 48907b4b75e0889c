/* Applies a query to a profile's stacks, leaving the profile alone. Selection comes first
 * (threads, focus, drop), then reshaping (hide, group, flatten). Time ranges change weights, not
 * stacks, and belong to the call tree. */
#ifndef MODEL_RESHAPE_H
#define MODEL_RESHAPE_H

#include "model/query.h"

typedef struct {
    const Stacks *stacks; /* The profile's, or `rebuilt`. */
    Stacks *rebuilt;
    StackId *stack_of_record; /* NONE for a record that was filtered out; never ROOT. */
    size_t record_count;
    /* A hidden function's calls are not its caller's. After hiding, the array has a second half
     * that says where a record's own counts go instead, or NONE. This is its whole length. */
    size_t slot_count;
} Reshaped;

/* False, with nothing to free, when a pattern is too slow. */
bool reshape(Reshaped *reshaped, const Profile *profile, const Query *query, Error *error);
void reshaped_free(Reshaped *reshaped);

#endif
