#include "parsers/formats/perf/data/mappings.h"

/* The index of the first mapping that ends after the address. Most processes have only a few, which
 * are quicker to count than to halve. */
static size_t first_ending_after(const Mappings *mappings, uint64_t address)
{
    enum { FEW = 16 };
    size_t low = 0, count = mappings->count;
    for (; count > FEW; count -= count / 2)
        low += mappings->at[low + count / 2 - 1].end <= address ? count / 2 : 0;
    size_t index = low;
    for (size_t i = low; i < low + count; i++)
        index += mappings->at[i].end <= address;
    return index;
}

const Mapping *mappings_search(Mappings *mappings, uint64_t address)
{
    const size_t index = first_ending_after(mappings, address);
    const uint64_t next = index < mappings->count ? mappings->at[index].start : UINT64_MAX;
    if (index == mappings->count || address < next) {
        mappings->recent_gap =
            (Mapping){.start = index ? mappings->at[index - 1].end : 0, .end = next};
        return NULL;
    }
    mappings->recent = mappings->at[index];
    return &mappings->recent;
}

void mappings_add(Mappings *mappings, Mapping mapping)
{
    if (mapping.start >= mapping.end)
        return;
    mappings->recent = mappings->recent_gap = (Mapping){0};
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
