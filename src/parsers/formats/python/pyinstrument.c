/* pyinstrument's two kinds of JSON. `-r json` writes a tree of frames with inclusive seconds. A
 * session lists each sample as its stack, outermost first, and its seconds. */
#include "parsers/core/format.h"

#include "parsers/formats/python/python_name.h"
#include "parsers/shapes/boxes.h"
#include "parsers/shapes/frame_cache.h"

/* A frame of the tree whose object has not ended yet. */
typedef struct {
    uint32_t box;
    Function function;
    bool is_in_children;
} OpenFrame;

typedef struct {
    Import *import;
    MetricId time;
    IdArray frames;
    FrameCache cache;
    double clock;
} Reader;

/* Only its line tells a method from its namesakes in the same file. */
static FunctionId python_function(Import *import, Function function)
{
    const Text name = import_text(import, function.name);
    if (text_is(import_text(import, function.file), "<built-in>"))
        function.file = EMPTY_STRING;
    function.is_placed = function.line != 0;
    function.anonymous = function.is_placed && python_name_is_anonymous(name);
    function.is_idle = text_is(name, "[await]");
    return import_function(import, function);
}

static void read_member(Import *import, OpenFrame *frame, FlameBox *box, Text key)
{
    Cursor *json = &import->json;
    if (text_is(key, "function"))
        frame->function.name = import_string(import, cursor_string(json));
    else if (text_is(key, "file_path"))
        frame->function.file = import_string(import, cursor_string(json));
    else if (text_is(key, "line_no"))
        frame->function.line = number_to_uint32(cursor_number(json));
    else if (text_is(key, "time"))
        box->value = round(cursor_number(json) * NANOSECONDS_PER_SECOND);
    else if (text_is(key, "children"))
        frame->is_in_children = cursor_array(json);
    else
        cursor_skip(json);
}

/* `[self]` is its parent's own time, and `[root]` joins several threads. */
static FunctionId function_of(Import *import, const OpenFrame *frame)
{
    const Text name = import_text(import, frame->function.name);
    return !name.length || text_is(name, "[self]") || text_is(name, "[root]")
               ? NONE
               : python_function(import, frame->function);
}

static void read_tree(const Reader *reader)
{
    Import *import = reader->import;
    Cursor *json = &import->json;
    FlameBoxes boxes = {0};
    ARRAY(OpenFrame) open = {0};
    for (bool starts_frame = cursor_object(json); starts_frame || open.count;) {
        if (starts_frame) {
            const uint32_t parent = open.count ? ARRAY_LAST(&open).box : NONE;
            ARRAY_PUSH(&open, (OpenFrame){.box = (uint32_t)boxes.count});
            ARRAY_PUSH(&boxes, (FlameBox){.parent = parent});
            import_check_depth(import, open.count);
        }
        starts_frame = false;
        OpenFrame *frame = &ARRAY_LAST(&open);
        Text key;
        if (frame->is_in_children) {
            frame->is_in_children = cursor_item(json);
            starts_frame = frame->is_in_children && cursor_object(json);
        } else if (cursor_key(json, &key)) {
            read_member(import, frame, &boxes.at[frame->box], key);
        } else {
            boxes.at[frame->box].function = function_of(import, frame);
            open.count--;
        }
    }
    boxes_import(&boxes, import, reader->time, false);
    ARRAY_FREE(&boxes);
    ARRAY_FREE(&open);
}

/* NULs separate the name, the file and the line of the definition. Attributes may follow, each
 * after the byte 1; the one that starts with `l` is the line being executed. */
static Location parse_frame(Import *import, Text text)
{
    Text definition = text_take_until(&text, '\1');
    Function function = {.name = import_string(import, text_take_until(&definition, '\0'))};
    function.file = import_string(import, text_take_until(&definition, '\0'));
    double line;
    function.line = number_parse(definition, &line) ? number_to_uint32(line) : 0;
    Location location = {.function = python_function(import, function)};
    while (text.length) {
        Text attribute = text_take_until(&text, '\1');
        if (text_skip(&attribute, "l") && number_parse(attribute, &line))
            location.line = number_to_uint32(line);
    }
    return location;
}

static void read_stack(Reader *reader)
{
    Import *import = reader->import;
    Cursor *json = &import->json;
    CURSOR_EACH_ITEM (json) {
        const Text frame = cursor_string(json);
        Text place = frame;
        const Text name = reader->frames.count ? (Text){0} : text_take_until(&place, '\0');
        if (name.length && text_starts(place, "<thread>"))
            import_thread(import, name);
        else if (cursor_ok(json))
            import_push_frame(import, &reader->frames,
                              frame_cache_get(&reader->cache, import, frame, parse_frame));
    }
    ids_reverse(&reader->frames);
}

static void read_sample(Reader *reader)
{
    Import *import = reader->import;
    Cursor *json = &import->json;
    double duration = 0;
    reader->frames.count = 0;
    CURSOR_EACH_ITEM (json) {
        if (cursor_kind(json) == CURSOR_ARRAY)
            read_stack(reader);
        else
            duration = round(cursor_number(json) * NANOSECONDS_PER_SECOND);
    }
    if (!cursor_ok(json))
        return;
    import_sample_traced(import, import_trace(import, ids_slice(&reader->frames)),
                         (Sample){.start = reader->clock,
                                  .duration = duration,
                                  .amount = duration,
                                  .metric = (uint8_t)reader->time,
                                  .counter = (uint8_t)import_sample_count(import)});
    reader->clock += duration;
}

static void read_pyinstrument(Import *import)
{
    Cursor *json = &import->json;
    Recording *recording = &import->recording;
    Reader reader = {.import = import};
    reader.time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "root_frame")) {
            read_tree(&reader);
        } else if (text_is(key, "frame_records")) {
            CURSOR_EACH_ITEM (json)
                read_sample(&reader);
        } else if (text_is(key, "start_time")) {
            recording->date = cursor_number(json);
        } else if (text_is(key, "duration")) {
            recording->duration = fmax(cursor_number(json), 0) * NANOSECONDS_PER_SECOND;
        } else if (text_is(key, "min_interval")) {
            recording->interval = fmax(cursor_number(json), 0) * NANOSECONDS_PER_SECOND;
        } else if (text_is(key, "target_description") || text_is(key, "program")) {
            Text target = cursor_string(json);
            text_skip(&target, "Program: ");
            import_command(import, target);
        } else {
            cursor_skip(json);
        }
    }
    ARRAY_FREE(&reader.frames);
    frame_cache_free(&reader.cache);
}

const Format pyinstrument_format = {
    .id = "pyinstrument",
    .description = "pyinstrument's JSON report, or a saved session",
    .json_marks = {"root_frame", "frame_records", "start_call_stack"},
    .read_json = read_pyinstrument,
};
