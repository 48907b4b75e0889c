/* Finds the file of a compiled function, for profilers that give only the file of each executing
 * line. That is often a header from which code was inlined, and must not make a second function. */
#ifndef PARSERS_SYMBOLS_FUNCTION_FILES_H
#define PARSERS_SYMBOLS_FUNCTION_FILES_H

#include "base/intmap.h"
#include "parsers/core/import.h"

/* Starts zeroed, but for `lists_inlined_calls`. */
typedef struct {
    /* The profiler gives inlined code a frame of its own. So a name that is seen in two C or C++
     * source files belongs to two static functions. */
    bool lists_inlined_calls;
    IntMap by_name_and_module;
} FunctionFiles;

/* Finds or adds the function that was seen executing this file and line, which may be unknown. A
 * function moves to a better file when it is seen in one, and keeps its id. */
FunctionId function_files_find(FunctionFiles *files, Import *import, Function seen);
void function_files_free(FunctionFiles *files);

#endif
