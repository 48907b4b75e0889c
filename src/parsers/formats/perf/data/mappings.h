/* What is mapped where, in the address space of a process or of the kernel. */
#ifndef PARSERS_FORMATS_PERF_DATA_MAPPINGS_H
#define PARSERS_FORMATS_PERF_DATA_MAPPINGS_H

#include "base/array.h"

typedef struct {
    uint64_t start, end;
    uint64_t offset; /* Of `start` within the image. */
    uint32_t image;
} Mapping;

/* Sorted and disjoint. Starts zeroed. Free with ARRAY_FREE. */
typedef struct {
    Mapping *at;
    size_t count, capacity;
    size_t recent; /* Neighbouring frames are mostly in one mapping, so it is tried first. */
} Mappings;

/* It replaces whatever it overlaps, since unmapping is not recorded. */
void mappings_add(Mappings *mappings, Mapping mapping);

/* Private to mappings_find(). */
const Mapping *mappings_search(Mappings *mappings, uint64_t address);

/* NULL when nothing is mapped there. */
static inline const Mapping *mappings_find(Mappings *mappings, uint64_t address)
{
    if (mappings->recent < mappings->count) {
        const Mapping *recent = &mappings->at[mappings->recent];
        if (address >= recent->start && address < recent->end)
            return recent;
    }
    return mappings_search(mappings, address);
}

#endif
