#include "parsers/symbols/ranges.h"
#include "support/test.h"

/* Spread evenly, in one heap, or at both ends of the address space. */
static uint64_t random_address(Random *random, int spread)
{
    const uint64_t near = random_below(random, spread == 1 ? 40 : 100000);
    return spread == 2 && random_below(random, 2) ? UINT64_MAX - 100 - near : near;
}

TEST_EACH(sorted_ranges_are_found_as_a_plain_count_finds_them, 24)
{
    static const size_t counts[] = {0, 1, 2, 3, 50, 700};
    Random random = random_seeded(_i);
    const int spread = _i % 3;
    AddressRanges ranges = {0};
    for (uint32_t id = 0; id < counts[_i / 4]; id++) {
        const uint64_t start = random_address(&random, spread);
        ARRAY_PUSH(&ranges, (AddressRange){start, start + 9, id, random_below(&random, 3)});
    }
    ranges_sort(&ranges);
    ck_assert_uint_eq(ranges.count, counts[_i / 4]);
    for (size_t i = 1; i < ranges.count; i++) {
        const AddressRange a = ranges.at[i - 1], b = ranges.at[i];
        ck_assert(a.start != b.start ? a.start < b.start
                  : a.rank != b.rank ? a.rank < b.rank
                                     : a.id > b.id);
    }
    if (_i % 2)
        ranges_index(&ranges);
    for (int i = 0; i < 200; i++) {
        const uint64_t address = ranges.count && i % 2
                                     ? ranges.at[random_below(&random, ranges.count)].start + 1 -
                                           random_below(&random, 3)
                                     : random_address(&random, 2);
        size_t expected = 0;
        ARRAY_EACH (range, &ranges)
            expected += range->start <= address;
        ck_assert_uint_eq(ranges_up_to(&ranges, address), expected);
    }
    ranges_free(&ranges);
}
