/* Finds what lies at an address: a symbol, a compilation unit, a function's debug information. */
#ifndef PARSERS_SYMBOLS_RANGES_H
#define PARSERS_SYMBOLS_RANGES_H

#include "base/array.h"

#include <stdbool.h>

typedef struct {
    uint64_t start, end; /* The end is excluded. */
    uint32_t id;
    uint32_t rank; /* Of ranges that start together, the highest counts. */
} AddressRange;

/* An array. Starts zeroed. */
typedef struct {
    AddressRange *at;
    size_t count, capacity;
    /* The optional index cuts the addresses into stretches of equal length, and has for each how
     * many ranges start before it. */
    IdArray stretches;
    unsigned stretch_bits;
} AddressRanges;

static inline bool range_holds(const AddressRange *range, uint64_t address)
{
    return address >= range->start && address < range->end;
}

/* By start, and then by rising rank. Of equals, the one with the lowest id comes last. */
void ranges_sort(AddressRanges *ranges);
/* Spares a search most of its steps. The ranges must be sorted, and never change again. */
void ranges_index(AddressRanges *ranges);
/* Starts fetching what a search of indexed ranges will look at. */
void ranges_expect(const AddressRanges *ranges, uint64_t address);
/* How many of the sorted ranges start at or before the address. */
size_t ranges_up_to(const AddressRanges *ranges, uint64_t address);
/* The last of the sorted ranges that holds the address, or NULL. */
const AddressRange *ranges_find(const AddressRanges *ranges, uint64_t address);
void ranges_free(AddressRanges *ranges);

#endif
