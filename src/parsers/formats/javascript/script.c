#include "parsers/formats/javascript/script.h"

#include "model/package.h"
#include "parsers/formats/javascript/script_path.h"
#include "parsers/formats/javascript/source_map_file.h"

typedef struct Script {
    StringId file, module;
    ScriptFrameId last_frame; /* The list of its frames that have a column. */
    bool was_searched;        /* For a source map. */
    uint32_t map;             /* In `maps`, or NONE. */
    uint32_t first_column;    /* What the engine calls the map's column 0. */
} Script;

typedef struct NotedFrame {
    ScriptFrame frame;
    ScriptFrameId previous; /* In its script's list. */
    FunctionId function;    /* NONE until it is asked for. */
    bool is_mapped;
} NotedFrame;

typedef struct LoadedMap {
    SourceMap map;
    bool is_usable;
} LoadedMap;

static ScriptId find_script(Scripts *scripts, Text url, bool *is_new)
{
    const ScriptId id = dict_intern(&scripts->urls, url);
    *is_new = id == scripts->all.count;
    if (*is_new)
        ARRAY_PUSH(&scripts->all, (Script){.last_frame = NONE, .map = NONE});
    return id;
}

ScriptId scripts_url(Import *import, Scripts *scripts, Text url)
{
    bool is_new;
    if (!scripts->all.count)
        find_script(scripts, text_of(""), &is_new);
    if (!url.length)
        return NO_SCRIPT;
    if (text_equals(url, dict_text(&scripts->urls, scripts->latest)))
        return scripts->latest;
    scripts->latest = find_script(scripts, url, &is_new);
    if (is_new) {
        const Text path = script_path(&scripts->path, url);
        ARRAY_LAST(&scripts->all).file = import_string(import, path);
        ARRAY_LAST(&scripts->all).module = import_string(import, javascript_package(path));
    }
    return scripts->latest;
}

static ScriptFrameId intern_frame(Scripts *scripts, ScriptFrame frame)
{
    const ScriptFrameId id =
        dict_intern(&scripts->frame_keys, (Text){(const char *)&frame, sizeof frame});
    if (id < scripts->frames.count)
        return id;
    ARRAY_PUSH(&scripts->frames, (NotedFrame){.frame = frame, .previous = NONE, .function = NONE});
    if (frame.script != NO_SCRIPT && frame.line && frame.column) {
        ARRAY_LAST(&scripts->frames).previous = scripts->all.at[frame.script].last_frame;
        scripts->all.at[frame.script].last_frame = id;
    }
    return id;
}

/* A name seldom belongs to two frames, so the last one that had it is tried first. */
ScriptFrameId scripts_frame(Scripts *scripts, ScriptFrame frame)
{
    ARRAY_EXTEND(&scripts->latest_of_name, (size_t)frame.name + 1, ARRAY_FILL_NONE);
    ScriptFrameId *latest = &scripts->latest_of_name.at[frame.name];
    if (*latest == NONE || memcmp(&scripts->frames.at[*latest].frame, &frame, sizeof frame) != 0)
        *latest = intern_frame(scripts, frame);
    return *latest;
}

ScriptFrame script_take_position(Text *position)
{
    ScriptFrame frame = {0};
    uint32_t last = 0;
    if (number_take_last(position, ':', &last) && number_take_last(position, ':', &frame.line))
        frame.column = last;
    else
        frame.line = last;
    return frame;
}

ScriptFrameId scripts_frame_at(Import *import, Scripts *scripts, Text name, Text position)
{
    ScriptFrame frame = script_take_position(&position);
    frame.name = import_string(import, name);
    frame.script = scripts_url(import, scripts, position);
    return scripts_frame(scripts, frame);
}

ScriptFrame scripts_noted(const Scripts *scripts, ScriptFrameId frame)
{
    return scripts->frames.at[frame].frame;
}

/* A script's top level is at its very start, and is no function of any one source. */
static MappedFunction map_frame(const Import *import, const SourceMap *map, ScriptFrame frame,
                                uint32_t first_column)
{
    if (!frame.line || !frame.column || (frame.line == 1 && frame.column == 1))
        return (MappedFunction){.fit = FIT_UNMAPPED};
    return source_map_function(map, import_text(import, frame.name), frame.line - 1,
                               frame.column - first_column);
}

/* How many of a script's frames have each Fit. */
typedef struct {
    size_t of[FIT_NAMED + 1];
} Fits;

static Fits count_fits(const Import *import, const Scripts *scripts, const Script *script,
                       const SourceMap *map, uint32_t first_column)
{
    Fits fits = {0};
    for (ScriptFrameId id = script->last_frame; id != NONE; id = scripts->frames.at[id].previous)
        fits.of[map_frame(import, map, scripts->frames.at[id].frame, first_column).fit]++;
    return fits;
}

/* NONE when the script at the path has no usable map. Each path is read once. */
static uint32_t load_map(Import *import, Scripts *scripts, const char *path)
{
    const uint32_t id = dict_intern(&scripts->map_paths, text_of(path));
    if (id == scripts->maps.count) {
        LoadedMap loaded = {0};
        Error error = {0};
        loaded.is_usable = input_poll(import->input) && source_map_load(&loaded.map, path, &error);
        if (error.message)
            import_warn(import, "a source map is not used: %s", error.message);
        error_clear(&error);
        ARRAY_PUSH(&scripts->maps, loaded);
    }
    return scripts->maps.at[id].is_usable ? id : NONE;
}

/* A map does not say which build it is for, so the frames are tried against it. With the map of
 * another build, about half of them lie where no function can start. With the right map, few do. */
static void try_map(Import *import, Scripts *scripts, Script *script, Text directory, Text name)
{
    enum { FITTING_PER_WRONG = 25 };
    scripts->path.count = 0;
    buffer_format(&scripts->path, "%.*s%.*s", TEXT_ARGS(directory), TEXT_ARGS(name));
    const uint32_t id = load_map(import, scripts, buffer_string(&scripts->path));
    if (id == NONE)
        return;
    const SourceMap *map = &scripts->maps.at[id].map;
    script->first_column = 1;
    Fits fits = count_fits(import, scripts, script, map, 1);
    if (scripts->columns_may_start_at_zero) {
        const Fits from_zero = count_fits(import, scripts, script, map, 0);
        if (from_zero.of[FIT_NAMED] > fits.of[FIT_NAMED]) {
            fits = from_zero;
            script->first_column = 0;
        }
    }
    if (fits.of[FIT_WRONG] * FITTING_PER_WRONG <= fits.of[FIT_NAMED] + fits.of[FIT_POSSIBLE])
        script->map = id;
    else
        import_warn(import, "the source map of %s is not used: it is from another build of %.*s",
                    buffer_string(&scripts->path), TEXT_ARGS(name));
}

static Text directory_of(Text path)
{
    return text_first(path, path.length - text_base_name(path).length);
}

/* The map of app.js is within it or in app.js.map, where the script was or else beside the profile.
 */
static void search_map(Import *import, Scripts *scripts, Script *script)
{
    script->was_searched = true;
    Text url = import_text(import, script->file);
    const Text path = text_take_until(&url, '?');
    const Text name = text_base_name(path);
    if (script->last_frame == NONE || !name.length || text_starts(path, "node:"))
        return;
    const Origin *origin = import->input->origin;
    const Text beside_profile = directory_of(text_of(origin->name));
    if (text_starts(path, "/"))
        try_map(import, scripts, script, directory_of(path), name);
    if (script->map == NONE && origin->is_regular &&
        !(text_starts(path, "/") && text_equals(beside_profile, directory_of(path))))
        try_map(import, scripts, script, beside_profile, name);
}

static Text source_path(const Import *import, Scripts *scripts, const Script *script,
                        const Segment *segment)
{
    const SourceMap *map = &scripts->maps.at[script->map].map;
    return script_source_path(&scripts->path, import_text(import, script->file),
                              dict_text(&map->texts, map->roots.at[segment->source]),
                              dict_text(&map->texts, map->sources.at[segment->source]));
}

/* Gives the function its original name and place. False when the map does not have them. */
static bool map_function(Import *import, Scripts *scripts, ScriptFrame frame, Function *function)
{
    const Script *script = &scripts->all.at[frame.script];
    const MappedFunction mapped =
        map_frame(import, &scripts->maps.at[script->map].map, frame, script->first_column);
    if (mapped.fit < FIT_POSSIBLE)
        return false;
    const Text path = source_path(import, scripts, script, mapped.start);
    function->file = import_string(import, path);
    function->module = import_string(import, javascript_package(path));
    function->line = mapped.start->source_line + 1;
    function->column = mapped.start->source_column + 1;
    if (mapped.name.length) {
        function->minified_name = function->name;
        function->name = import_string(import, mapped.name);
    }
    return true;
}

FunctionId scripts_function(Import *import, Scripts *scripts, ScriptFrameId frame)
{
    NotedFrame *noted = &scripts->frames.at[frame];
    if (noted->function != NONE)
        return noted->function;
    Function function = {
        .name = noted->frame.name,
        .module = noted->frame.module,
        .line = noted->frame.line,
        .column = noted->frame.column,
        .is_placed = noted->frame.line != 0,
    };
    if (noted->frame.script == NO_SCRIPT) {
        function.is_idle = text_is(import_text(import, function.name), SCRIPT_IDLE);
    } else {
        Script *script = &scripts->all.at[noted->frame.script];
        function.file = script->file;
        function.module = function.module ? function.module : script->module;
        if (!script->was_searched)
            search_map(import, scripts, script);
        noted->is_mapped =
            script->map != NONE && map_function(import, scripts, noted->frame, &function);
    }
    return noted->function = import_function(import, function);
}

/* A segment of the line from column `start` on, if all of that comes from one source line; else
 * NULL. */
static const Segment *segment_of_line(const SourceMap *map, uint32_t line, uint32_t start)
{
    const Segments all = source_map_up_to(map, line, UINT32_MAX);
    const Segment *found = NULL;
    for (size_t i = all.count; i-- && all.at[i].column >= start;) {
        const Segment *segment = &all.at[i];
        if (segment->source == NONE)
            continue;
        if (found &&
            (found->source != segment->source || found->source_line != segment->source_line))
            return NULL;
        found = segment;
    }
    return found;
}

Location scripts_location(Import *import, Scripts *scripts, ScriptFrameId frame, uint32_t line,
                          uint32_t column)
{
    Location location = {.function = scripts_function(import, scripts, frame)};
    const NotedFrame *noted = &scripts->frames.at[frame];
    if (!noted->is_mapped || !line) {
        location.line = line;
        return location;
    }
    const Script *script = &scripts->all.at[noted->frame.script];
    const SourceMap *map = &scripts->maps.at[script->map].map;
    const Segment *segment;
    if (column) {
        const Segments before = source_map_up_to(map, line - 1, column - script->first_column);
        segment = before.count ? &before.at[before.count - 1] : NULL;
    } else {
        const uint32_t start = noted->frame.column - script->first_column;
        segment = segment_of_line(map, line - 1, line == noted->frame.line ? start : 0);
    }
    if (segment && segment->source != NONE) {
        location.file = import_string(import, source_path(import, scripts, script, segment));
        location.line = segment->source_line + 1;
    }
    return location;
}

void scripts_free(Scripts *scripts)
{
    ARRAY_EACH (loaded, &scripts->maps)
        source_map_free(&loaded->map);
    dict_free(&scripts->urls);
    dict_free(&scripts->frame_keys);
    dict_free(&scripts->map_paths);
    ARRAY_FREE(&scripts->all);
    ARRAY_FREE(&scripts->frames);
    ARRAY_FREE(&scripts->latest_of_name);
    ARRAY_FREE(&scripts->maps);
    ARRAY_FREE(&scripts->path);
}
