/* Applies a query to a profile's stacks, leaving the profile alone. Selection comes first
 * (labels, focus, drop), then reshaping (hide, group, flatten). Time ranges change weights, not
 * stacks, and belong to the call tree. */
#ifndef MODEL_QUERY_RESHAPE_H
#define MODEL_QUERY_RESHAPE_H

#include "model/query/query.h"

/* Where the records' values go. Each record has the slot of its own number. A hidden function's
 * calls are not its caller's, so a record that counts any has a further slot for its own counts. */
typedef struct {
    /* For each slot, a stack and later a node. NONE when filtered out; never ROOT. */
    IdArray places;
    size_t record_count;
    IdArray split_records; /* The record of each further slot. */
    bool *is_split;        /* By record; NULL when none is. */
} Slots;

/* Which of its record's values a slot takes. */
typedef enum { SLOT_WHOLE, SLOT_COSTS, SLOT_OWN_COUNTS, SLOT_PARTS } SlotPart;

/* The frames that a query takes out of every stack. */
typedef struct {
    bool *hidden; /* By function; NULL when none is. */
    bool merges_inlined;
} FrameFilter;

/* Replaces `frames` with the locations of a trace that the filter leaves, leaf first. */
void trace_visible_frames(const Locations *locations, TraceId trace, const FrameFilter *filter,
                          IdArray *frames);

typedef struct {
    Slots slots;
    /* A branch of the profile's symbols, with the functions that stand for groups and for what is
     * hidden; NULL when the query needs none. A query gives them the same ids every time. */
    Symbols *symbols;
    FrameFilter frames;
    const StackArray *stacks; /* The profile's, or one of these two. */
    StackArray spliced;
    Stacks grouped;
} Reshaped;

/* The first step, and the only one that can fail: false, with nothing to free, when a pattern is
 * too slow. */
bool reshape_select(Reshaped *reshaped, const Profile *profile, const Query *query, Error *error);
void reshape_stacks(Reshaped *reshaped, const Profile *profile, const Query *query);
/* The slots, the frame filter and the symbols stay for the caller to free. */
void reshaped_free_stacks(Reshaped *reshaped);
void slots_free(Slots *slots);

static inline RecordId slot_record(const Slots *slots, size_t slot)
{
    return slot < slots->record_count ? (RecordId)slot
                                      : slots->split_records.at[slot - slots->record_count];
}

static inline SlotPart slot_part(const Slots *slots, size_t slot)
{
    if (slot >= slots->record_count)
        return SLOT_OWN_COUNTS;
    return slots->is_split && slots->is_split[slot] ? SLOT_COSTS : SLOT_WHOLE;
}

static inline bool part_takes(SlotPart part, const Metric *metric)
{
    return part == SLOT_WHOLE || is_own_count(metric) == (part == SLOT_OWN_COUNTS);
}

#endif
