/* The lines of a heaptrack file that define its call stacks: strings (s), code addresses (i) and
 * traces (t). Each kind is numbered from 1 as it comes, and 0 stands for none. */
#ifndef PARSERS_FORMATS_HEAP_HEAPTRACK_STACKS_H
#define PARSERS_FORMATS_HEAP_HEAPTRACK_STACKS_H

#include "base/number.h"
#include "parsers/core/import.h"
#include "parsers/symbols/function_files.h"

typedef struct {
    Import *import;
    bool has_sized_strings; /* Each string starts with its length. */
    IdArray strings;
    ARRAY(struct HeaptrackAddress) addresses;
    ARRAY(struct HeaptrackTrace) traces;
    FunctionFiles files;
    ARRAY(Location) inlined; /* Of the address being read, innermost first. */
    IdArray locations;       /* Of the trace being imported. */
} HeaptrackStacks;

HeaptrackStacks heaptrack_stacks_new(Import *import, bool has_sized_strings);
void heaptrack_stacks_free(HeaptrackStacks *stacks);

/* Each gets what follows the line's letter, and returns false if that is damaged. */
bool heaptrack_read_string(HeaptrackStacks *stacks, Text line);
bool heaptrack_read_address(HeaptrackStacks *stacks, Text line);
bool heaptrack_read_trace(HeaptrackStacks *stacks, Text line);

/* Adds one of `traces` to the profile. */
TraceId heaptrack_import_trace(HeaptrackStacks *stacks, size_t index);

/* Takes the number of one of `count` things that earlier lines defined. */
static inline bool heaptrack_take_index(Input *input, Text *line, size_t count, size_t *index)
{
    uint64_t number;
    if (!number_take_hex(line, &number))
        return false;
    *index = (size_t)number;
    if (number >= count)
        input_fail(input, "%zx refers to nothing that an earlier line defined", *index);
    return number < count;
}

#endif
