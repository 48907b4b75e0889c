/* Applies a query to a profile's stacks, leaving the profile alone. Selection comes first
 * (threads, focus, drop), then reshaping (hide, group, flatten). Time ranges change weights, not
 * stacks, and belong to the call tree. */
#ifndef MODEL_RESHAPE_H
#define MODEL_RESHAPE_H

#include "model/query.h"

/* Where the records' values go. Each record has the slot of its own number. A hidden function's
 * calls are not its caller's, so a record that counts any has a further slot for its own counts. */
typedef struct {
    /* For each slot, a stack and later a node. NONE when filtered out; never ROOT. */
    IdArray places;
    size_t record_count;
    IdArray split_records; /* The record of each further slot. */
    bool *is_split;        /* By record; NULL when none is. */
} Slots;

typedef struct {
    Slots slots;
    bool *hidden;             /* By function; NULL when none is. */
    const StackArray *stacks; /* The profile's, or one of these two. */
    StackArray spliced;
    Stacks grouped;
} Reshaped;

/* The first step, and the only one that can fail: false, with nothing to free, when a pattern is
 * too slow. */
bool reshape_select(Reshaped *reshaped, const Profile *profile, const Query *query, Error *error);
void reshape_stacks(Reshaped *reshaped, const Profile *profile, const Query *query);
/* Frees all but the slots, which the caller keeps. */
void reshaped_free_stacks(Reshaped *reshaped);
void slots_free(Slots *slots);

static inline RecordId slot_record(const Slots *slots, size_t slot)
{
    return slot < slots->record_count ? (RecordId)slot
                                      : slots->split_records.at[slot - slots->record_count];
}

static inline bool slot_takes_all(const Slots *slots, size_t slot)
{
    return !slots->is_split || !slots->is_split[slot_record(slots, slot)];
}

/* True when the slot takes its record's value of this metric. */
static inline bool slot_takes(const Slots *slots, size_t slot, const Metric *metric)
{
    return slot_takes_all(slots, slot) || metric->own_count == (slot >= slots->record_count);
}

#endif
