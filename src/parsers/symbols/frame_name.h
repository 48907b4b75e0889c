/* Profilers that have only one string for a frame put more in it than the function's name: its
 * file, the executing line, or how it was compiled. Left there, these would split a function. */
#ifndef PARSERS_SYMBOLS_FRAME_NAME_H
#define PARSERS_SYMBOLS_FRAME_NAME_H

#include "parsers/core/import.h"

typedef struct {
    Text name; /* Empty for an anonymous function. */
    Text file;
    uint32_t line, column; /* Where the function is defined; 0 when unknown. */
    uint32_t executing_line;
    bool is_inlined, is_in_kernel;
} FrameName;

/* Takes apart what a runtime writes in its map for perf, and leaves any other symbol whole:
 *
 *     JS:*parse /app/read.js:12:7     V8, which marks each tier of compilation
 *     py::parse:/app/read.py          CPython
 */
FrameName frame_name_of_symbol(Text symbol);

/* The same, and also the frames of folded stacks:
 *
 *     parse_[j]                       async-profiler and stackcollapse-perf
 *     parse (app/read.py:14)          py-spy
 *     parse - /app/read.rb:14         rbspy
 *     /app/read.py:parse:14           Austin
 */
FrameName frame_name_of_folded(Text text);

/* Takes a last parenthesis that stands apart, unlike a parameter list, and returns what it holds,
 * which may be a path with parentheses of its own. Empty when there is none. */
Text frame_name_take_parenthesis(Text *text);

/* What to pass to import_function(). */
Function frame_name_function(Import *import, const FrameName *frame, Text module);

#endif
