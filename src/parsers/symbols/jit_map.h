/* The names that a JIT compiler lists for its code in /tmp/perf-PID.map. */
#ifndef PARSERS_SYMBOLS_JIT_MAP_H
#define PARSERS_SYMBOLS_JIT_MAP_H

#include "base/dict.h"
#include "parsers/symbols/ranges.h"

/* Starts zeroed. */
typedef struct {
    AddressRanges ranges; /* Their ids are those of `names`, and their ranks count the lines. */
    Dict names;
    uint64_t bytes_read;
    int64_t next_reading; /* On clock_milliseconds(). */
} JitMap;

/* The name of the code at an address, or an empty text. The program may still be running, so the
 * file is looked at again now and then when an address is not in it. */
Text jit_map_find(JitMap *map, const char *path, uint64_t address);
void jit_map_free(JitMap *map);

#endif
