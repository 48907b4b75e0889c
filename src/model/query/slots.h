/* Where the records' values go under a query. Each record has the slot of its own number, and may
 * have further ones when its values are divided: among the lines of its function, or because a
 * hidden function's cost goes to its caller while its count of calls does not. */
#ifndef MODEL_QUERY_SLOTS_H
#define MODEL_QUERY_SLOTS_H

#include "model/profile.h"

/* A row of `Slots.factors`. */
typedef uint32_t PartId;

enum { WHOLE_PART = 0 };

typedef struct {
    /* For each slot, a stack and later a node. NONE when filtered out; never ROOT. */
    IdArray places;
    size_t record_count;
    IdArray further_records; /* The record of each further slot. */
    IdArray parts;           /* By slot; those past its end are whole. */
    Matrix factors;          /* For each part, the fraction that it takes of every column. */
    uint32_t part_count;
} Slots;

/* Every record whole, on its own stack. */
Slots slots_new(const Profile *profile);
void slots_free(Slots *slots);

/* A new part that takes nothing, until its row of factors is filled in. */
PartId slots_add_part(Slots *slots);
void slots_set_part(Slots *slots, size_t slot, PartId part);
void slots_add(Slots *slots, RecordId record, PartId part, StackId place);

static inline RecordId slot_record(const Slots *slots, size_t slot)
{
    return slot < slots->record_count ? (RecordId)slot
                                      : slots->further_records.at[slot - slots->record_count];
}

static inline PartId slot_part(const Slots *slots, size_t slot)
{
    return slot < slots->parts.count ? slots->parts.at[slot] : WHOLE_PART;
}

/* The fraction of its record's value that a slot takes, for each column. */
static inline const double *slot_factors(const Slots *slots, size_t slot)
{
    return matrix_find_row(&slots->factors, slot_part(slots, slot));
}

#endif
