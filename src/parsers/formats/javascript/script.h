/* JavaScript functions, which engines place by URL. A file: URL becomes a path, so that its source
 * can be shown, and the module is the package or else the script's base name. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_SCRIPT_H
#define PARSERS_FORMATS_JAVASCRIPT_SCRIPT_H

#include "parsers/core/import.h"

typedef struct {
    StringId file, module;
} ScriptPlace;

/* What each URL means. Starts zeroed. */
typedef struct {
    Dict urls;
    ARRAY(ScriptPlace) places;
    Buffer path;
    uint32_t latest;
} Scripts;

/* Sets the function's file and module. */
void script_place(Import *import, Scripts *scripts, Text url, Function *function);
/* A function by its name and `url:line:column`, of which the numbers are optional. */
FunctionId script_function(Import *import, Scripts *scripts, Text name, Text position);
void scripts_free(Scripts *scripts);

/* Removes `:line` or `:line:column` from the end and returns the line, or 0. */
uint32_t script_take_line(Text *position);

#endif
