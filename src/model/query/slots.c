#include "model/query/slots.h"

#include <assert.h>

Slots slots_new(const Profile *profile)
{
    const size_t count = profile->records.count;
    Slots slots = {.record_count = count, .part_count = WHOLE_PART + 1};
    ARRAY_RESERVE(&slots.places, count);
    slots.places.count = count;
    for (size_t record = 0; record < count; record++)
        slots.places.at[record] = profile->records.at[record].stack;
    double *whole = matrix_row(&slots.factors, WHOLE_PART, profile_column_count(profile));
    for (MetricId column = 0; column < profile_column_count(profile); column++)
        whole[column] = 1;
    return slots;
}

void slots_free(Slots *slots)
{
    ARRAY_FREE(&slots->places);
    ARRAY_FREE(&slots->further_records);
    ARRAY_FREE(&slots->parts);
    matrix_free(&slots->factors);
}

PartId slots_add_part(Slots *slots)
{
    matrix_grow(&slots->factors, (size_t)slots->part_count + 1, 0);
    return slots->part_count++;
}

void slots_set_part(Slots *slots, size_t slot, PartId part)
{
    assert(slot < slots->places.count && part < slots->part_count);
    ARRAY_EXTEND(&slots->parts, slot + 1, 0);
    slots->parts.at[slot] = part;
}

void slots_add(Slots *slots, RecordId record, PartId part, StackId place)
{
    ARRAY_PUSH(&slots->further_records, record);
    ARRAY_PUSH(&slots->places, place);
    slots_set_part(slots, slots->places.count - 1, part);
}
