#include "parsers/symbols/ranges.h"

static int compare_ranges(const void *left, const void *right, void *context)
{
    (void)context;
    const AddressRange *a = left, *b = right;
    if (a->start != b->start)
        return ORDER(a->start, b->start);
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(b->id, a->id);
}

void ranges_sort(AddressRanges *ranges)
{
    ARRAY_SORT(ranges, compare_ranges, NULL);
}

size_t ranges_up_to(const AddressRanges *ranges, uint64_t address)
{
    size_t low = 0;
    for (size_t high = ranges->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (ranges->at[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const AddressRange *ranges_find(const AddressRanges *ranges, uint64_t address)
{
    /* Ranges seldom nest, and then only a few lie within another. */
    enum { MOST_NESTED = 16 };
    const size_t count = ranges_up_to(ranges, address);
    for (size_t back = 1; back <= MIN(count, MOST_NESTED); back++) {
        if (range_holds(&ranges->at[count - back], address))
            return &ranges->at[count - back];
    }
    return NULL;
}
