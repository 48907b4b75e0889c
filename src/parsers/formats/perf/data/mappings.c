#include "parsers/formats/perf/data/mappings.h"

/* The index of the first mapping that ends after the address. */
static size_t first_ending_after(const Mappings *mappings, uint64_t address)
{
    size_t low = 0;
    for (size_t high = mappings->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (mappings->at[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Mapping *mappings_search(Mappings *mappings, uint64_t address)
{
    const size_t index = first_ending_after(mappings, address);
    if (index == mappings->count || mappings->at[index].start > address)
        return NULL;
    mappings->recent = index;
    return &mappings->at[index];
}

void mappings_add(Mappings *mappings, Mapping mapping)
{
    if (mapping.start >= mapping.end)
        return;
    const size_t first = first_ending_after(mappings, mapping.start);
    size_t after = first;
    while (after < mappings->count && mappings->at[after].start < mapping.end)
        after++;

    /* Those from `first` up to `after` give way, but for what sticks out at either end. */
    Mapping parts[3];
    size_t count = 0;
    if (first < after && mappings->at[first].start < mapping.start) {
        parts[count] = mappings->at[first];
        parts[count++].end = mapping.start;
    }
    parts[count++] = mapping;
    if (first < after && mappings->at[after - 1].end > mapping.end) {
        const Mapping *last = &mappings->at[after - 1];
        parts[count++] = (Mapping){mapping.end, last->end,
                                   last->offset + (mapping.end - last->start), last->image};
    }
    const size_t following = mappings->count - after;
    mappings->count = first + count + following;
    ARRAY_RESERVE(mappings, mappings->count);
    memmove(mappings->at + first + count, mappings->at + after, following * sizeof mapping);
    memcpy(mappings->at + first, parts, count * sizeof mapping);
}
