/* A source map (ECMA-426): where each piece of a generated script came from. Lines and columns
 * count from 0 here, as they do in the file. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_SOURCE_MAP_H
#define PARSERS_FORMATS_JAVASCRIPT_SOURCE_MAP_H

#include "base/dict.h"

/* A stretch of a generated line, which lasts until the next. */
typedef struct {
    uint32_t column;
    uint32_t source; /* NONE for code that the bundler made up. */
    uint32_t source_line, source_column;
    uint32_t name; /* What the identifier here was called, or NONE. */
} Segment;

typedef struct {
    const Segment *at;
    size_t count;
} Segments;

/* Starts zeroed. */
typedef struct {
    ARRAY(Segment) segments;
    IdArray line_ends; /* In `segments`. */
    Dict texts;
    IdArray sources, roots, names; /* In `texts`. Each source's path is relative to its root. */
    /* The script, if it lies beside the map, with a byte for each of JavaScript's UTF-16 columns.
     */
    Buffer script;
    IdArray script_line_ends;
} SourceMap;

void source_map_free(SourceMap *map);

/* False when the script is of another build. */
bool source_map_agrees_with_script(const SourceMap *map);

/* The segments of a line that start at the column or before it, in order. */
Segments source_map_up_to(const SourceMap *map, uint32_t line, uint32_t column);

/* How well a function in a profile agrees with the map. */
typedef enum {
    FIT_UNMAPPED, /* The map says nothing about its place. */
    FIT_WRONG,    /* No function can start there. */
    FIT_POSSIBLE,
    FIT_NAMED, /* An identifier as long as its name comes just before it. */
} Fit;

typedef struct {
    Fit fit;
    const Segment *start; /* Where it is defined, if it fits. */
    Text name;            /* Its original name; empty when the map does not give it. */
} MappedFunction;

/* Engines place a function at its parameter list. */
MappedFunction source_map_function(const SourceMap *map, Text name, uint32_t line, uint32_t column);

#endif
