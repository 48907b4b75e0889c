/* JavaScript functions, which engines place by URL, line and column. A file: URL becomes a path, so
 * that its source can be shown, and the module is the package or else the script's base name.
 *
 * A source map gives the original names and places, if it agrees with the script's frames as a
 * whole. So an importer first notes its frames, and only then asks for their functions. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_SCRIPT_H
#define PARSERS_FORMATS_JAVASCRIPT_SCRIPT_H

#include "parsers/core/import.h"

typedef uint32_t ScriptId;
typedef uint32_t ScriptFrameId;

enum { NO_SCRIPT = 0 };

/* A function as the engine describes it. */
typedef struct {
    StringId name;
    StringId module; /* Empty for the script's. */
    ScriptId script;
    uint32_t line, column; /* Where it is defined, from 1; 0 when unknown. */
} ScriptFrame;

/* Starts zeroed. */
typedef struct {
    bool columns_may_start_at_zero; /* As in older versions of Firefox. */

    /* The rest is private. */
    Dict urls, frame_keys, map_paths;
    ARRAY(struct Script) all;
    ARRAY(struct NotedFrame) frames;
    IdArray latest_of_name;
    ARRAY(struct LoadedMap) maps;
    Buffer path;
    ScriptId latest;
} Scripts;

/* These find or add. */
ScriptId scripts_url(Import *import, Scripts *scripts, Text url);
ScriptFrameId scripts_frame(Scripts *scripts, ScriptFrame frame);
/* A frame by its name and `url:line:column`, of which the numbers are optional. */
ScriptFrameId scripts_frame_at(Import *import, Scripts *scripts, Text name, Text position);

FunctionId scripts_function(Import *import, Scripts *scripts, ScriptFrameId frame);
/* The place of the code that a frame was executing. Its line is 0 if the source map cannot tell, as
 * for a minified line without a column. */
Location scripts_location(Import *import, Scripts *scripts, ScriptFrameId frame, uint32_t line,
                          uint32_t column);
/* The frame as it was noted. */
ScriptFrame scripts_noted(const Scripts *scripts, ScriptFrameId frame);
void scripts_free(Scripts *scripts);

/* Removes `:line` or `:line:column` from the end, and returns a frame that has only these. */
ScriptFrame script_take_position(Text *position);

/* What V8 charges while a thread waits for work. */
#define SCRIPT_IDLE "(idle)"

#endif
