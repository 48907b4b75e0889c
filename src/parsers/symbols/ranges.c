#include "parsers/symbols/ranges.h"

#include "base/sort.h"

static int compare_ranges(const void *left, const void *right, void *context)
{
    (void)context;
    const AddressRange *a = left, *b = right;
    if (a->start != b->start)
        return ORDER(a->start, b->start);
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(b->id, a->id);
}

/* The fewest bits that cut a length into no more stretches than there are ranges. */
static unsigned stretch_bits(uint64_t length, size_t count)
{
    unsigned bits = 0;
    while (length >> bits >= count)
        bits++;
    return bits;
}

/* Where each stretch's ranges start once they are sorted, and then their count. */
static IdArray count_stretches(const AddressRanges *ranges, uint64_t lowest, unsigned bits)
{
    IdArray starts = {0};
    ARRAY_EXTEND(&starts, ranges->count + 1, 0);
    ARRAY_EACH (range, ranges)
        starts.at[((range->start - lowest) >> bits) + 1]++;
    for (size_t i = 1; i < starts.count; i++)
        starts.at[i] += starts.at[i - 1];
    return starts;
}

/* Code is spread so evenly that putting each range in its stretch leaves little to sort. */
void ranges_sort(AddressRanges *ranges)
{
    if (ranges->count < 2)
        return;
    uint64_t lowest = UINT64_MAX, highest = 0;
    ARRAY_EACH (range, ranges) {
        lowest = MIN(lowest, range->start);
        highest = MAX(highest, range->start);
    }
    const unsigned bits = stretch_bits(highest - lowest, ranges->count);
    IdArray next = count_stretches(ranges, lowest, bits);
    AddressRange *placed = NEW_UNSET(AddressRange, ranges->count);
    ARRAY_EACH (range, ranges)
        placed[next.at[(range->start - lowest) >> bits]++] = *range;
    ARRAY_FREE(&next);
    free(ranges->at);
    ranges->at = placed;
    ranges->capacity = ranges->count;
    ARRAY_SORT_NEARLY_SORTED(ranges, compare_ranges);
}

void ranges_index(AddressRanges *ranges)
{
    if (ranges->count < 2)
        return;
    const uint64_t lowest = ranges->at[0].start;
    ranges->stretch_bits = stretch_bits(ARRAY_LAST(ranges).start - lowest, ranges->count);
    ranges->stretches = count_stretches(ranges, lowest, ranges->stretch_bits);
}

/* NULL without an index, or for an address before the first range. */
static const uint32_t *stretch_of(const AddressRanges *ranges, uint64_t address)
{
    if (!ranges->stretches.count || address < ranges->at[0].start)
        return NULL;
    const uint64_t stretch = (address - ranges->at[0].start) >> ranges->stretch_bits;
    return &ranges->stretches.at[MIN(stretch, ranges->count - 1)];
}

void ranges_expect(const AddressRanges *ranges, uint64_t address)
{
    const uint32_t *stretch = stretch_of(ranges, address);
    if (stretch) {
        __builtin_prefetch(&ranges->at[stretch[0] - (stretch[0] > 0)]);
        __builtin_prefetch(&ranges->at[stretch[1] - 1]);
    }
}

size_t ranges_up_to(const AddressRanges *ranges, uint64_t address)
{
    const uint32_t *stretch = stretch_of(ranges, address);
    size_t low = stretch ? stretch[0] : 0, high = stretch ? stretch[1] : ranges->count;
    while (low < high) {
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

void ranges_free(AddressRanges *ranges)
{
    ARRAY_FREE(&ranges->stretches);
    ARRAY_FREE(ranges);
}
