/* The stacks of bare addresses in pprof's older formats. The list of what was mapped where comes
 * last in a file, so they are held until it has ended. */
#ifndef PARSERS_FORMATS_PPROF_LEGACY_STACKS_H
#define PARSERS_FORMATS_PPROF_LEGACY_STACKS_H

#include "base/intmap.h"
#include "parsers/symbols/binary_set.h"

enum { LEGACY_COLUMNS = 4 };

/* The frames of the profiler itself, which are dropped. */
typedef enum { LEGACY_KEEP_ALL, LEGACY_DROP_ALLOCATOR, LEGACY_DROP_SIGNAL_HANDLER } LegacyDrop;

typedef struct {
    uint32_t stack;
    LabelSetId labels;
    double values[LEGACY_COLUMNS];
} LegacyCost;

/* Starts zeroed, but for the first. */
typedef struct {
    Import *import;
    LegacyDrop drop;
    MetricId metrics[LEGACY_COLUMNS]; /* Of a cost's values. */
    size_t metric_count;
    ARRAY(LegacyCost) costs;
    IntMap listed_names; /* By address, the names that the file itself gives. */
    uint64_t stack_top;  /* Of the main thread, which differs from process to process; or 0. */

    /* The rest is private. */
    IntMap addresses; /* Numbers them in order of first sight. */
    IdArray current;
    IdLists stacks;
    ARRAY(MappedFile) files;
    Dict paths, variables;
    IdArray variable_values;
} LegacyStacks;

/* Gathers a stack, leaf first. Ending it returns its number. */
void legacy_stacks_push(LegacyStacks *stacks, uint64_t address);
uint32_t legacy_stacks_end(LegacyStacks *stacks);

/* Takes note of a line that lists a mapping, and passes over any other. */
void legacy_stacks_read_mapping(LegacyStacks *stacks, Text line);
/* Takes note of `ADDRESS NAME`, as `jeprof --raw` lists them. */
void legacy_stacks_read_symbol(LegacyStacks *stacks, Text line);

/* Names the addresses, adds the costs to the profile, and frees everything. */
void legacy_stacks_finish(LegacyStacks *stacks);

#endif
