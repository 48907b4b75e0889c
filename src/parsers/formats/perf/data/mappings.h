/* What is mapped where, in the address space of a process or of the kernel. */
#ifndef PARSERS_FORMATS_PERF_DATA_MAPPINGS_H
#define PARSERS_FORMATS_PERF_DATA_MAPPINGS_H

#include "base/array.h"

#include <stdbool.h>

typedef struct {
    uint64_t start, end;
    uint64_t offset; /* Of `start` within the image. */
    uint32_t image;
} Mapping;

/* Sorted and disjoint. Starts zeroed. Free with ARRAY_FREE. */
typedef struct {
    Mapping *at;
    size_t count, capacity;
    /* Neighbouring frames are mostly in one mapping, so the last one found is tried first. So is
     * the last gap between mappings, where the kernel's own code lies. */
    Mapping recent, recent_gap;
} Mappings;

/* It replaces whatever it overlaps, since unmapping is not recorded. */
void mappings_add(Mappings *mappings, Mapping mapping);

/* Private to mappings_find(). */
const Mapping *mappings_search(Mappings *mappings, uint64_t address);

static inline bool mapping_holds(const Mapping *mapping, uint64_t address)
{
    return address - mapping->start < mapping->end - mapping->start;
}

/* NULL when nothing is mapped there. Valid until the next call. */
static inline const Mapping *mappings_find(Mappings *mappings, uint64_t address)
{
    return mapping_holds(&mappings->recent, address)       ? &mappings->recent
           : mapping_holds(&mappings->recent_gap, address) ? NULL
                                                           : mappings_search(mappings, address);
}

#endif
