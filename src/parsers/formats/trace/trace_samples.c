#include "parsers/formats/trace/trace_samples.h"

static uint32_t row_of_id(TraceSamples *samples, Text id)
{
    const uint32_t row = dict_intern(&samples->ids, id);
    if (row == samples->links.rows.count)
        links_add(&samples->links, NONE, NONE);
    return row;
}

/* A frame as the file has it. */
typedef struct {
    uint32_t row;
    ScriptFrameId frame;
    uint32_t line, column; /* Being executed. */
} StackFrame;

/* Hermes names a frame `function(url:line:column)`, by the place that it was executing. */
static void split_name(Import *import, Scripts *scripts, ScriptFrame *function, StackFrame *frame)
{
    Text name = import_text(import, function->name);
    const char *open = text_find_char(name, '(');
    if (!open || !text_skip_suffix(&name, ")"))
        return;
    Text url = text_between(open + 1, text_end(name));
    const ScriptFrame position = script_take_position(&url);
    if (!position.column)
        return;
    frame->line = position.line;
    frame->column = position.column;
    function->name = import_string(import, text_between(name.at, open));
    function->script = scripts_url(import, scripts, url);
    function->module = EMPTY_STRING;
}

static StackFrame read_frame(Import *import, TraceSamples *samples, uint32_t row)
{
    Cursor *json = &import->json;
    uint32_t parent = NONE;
    ScriptFrame function = {0};
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "name"))
            function.name = import_string(import, cursor_label(json));
        else if (text_is(key, "category"))
            function.module = import_string(import, cursor_label(json));
        else if (text_is(key, "funcLine"))
            function.line = number_to_uint32(cursor_quoted_number(json));
        else if (text_is(key, "funcColumn"))
            function.column = number_to_uint32(cursor_quoted_number(json));
        else if (text_is(key, "parent") && cursor_kind(json) != CURSOR_NULL)
            parent = row_of_id(samples, cursor_label(json));
        else
            cursor_skip(json);
    }
    samples->links.rows.at[row].parent = parent;
    StackFrame frame = {.row = row};
    split_name(import, samples->scripts, &function, &frame);
    frame.frame = scripts_frame(samples->scripts, function);
    return frame;
}

void trace_samples_read_frames(Import *import, TraceSamples *samples)
{
    Cursor *json = &import->json;
    ARRAY(StackFrame) frames = {0};
    bool has_lines = samples->links.lines.count > 0;
    CURSOR_EACH_KEY (json, id) {
        const StackFrame frame = read_frame(import, samples, row_of_id(samples, id));
        if (cursor_ok(json))
            ARRAY_PUSH(&frames, frame);
        has_lines |= frame.line != 0;
    }
    if (has_lines)
        ARRAY_EXTEND(&samples->links.lines, samples->links.rows.count, 0);
    ARRAY_EACH (frame, &frames) {
        const Location location =
            scripts_location(import, samples->scripts, frame->frame, frame->line, frame->column);
        samples->links.rows.at[frame->row].function = location.function;
        if (has_lines)
            samples->links.lines.at[frame->row].location = import_location(import, location);
    }
    ARRAY_FREE(&frames);
}

void trace_samples_add(TraceSamples *samples, uint32_t track, double time, Text frame)
{
    ARRAY_EXTEND(&samples->of_track, (size_t)track + 1, 0);
    ticks_add(&samples->of_track.at[track], time, row_of_id(samples, frame));
}

void trace_samples_import(Import *import, TraceSamples *samples, uint32_t track)
{
    ticks_import(import, &samples->of_track.at[track], &samples->links, -INFINITY);
}

void trace_samples_free(TraceSamples *samples)
{
    dict_free(&samples->ids);
    links_free(&samples->links);
    ARRAY_EACH (ticks, &samples->of_track)
        ARRAY_FREE(ticks);
    ARRAY_FREE(&samples->of_track);
}
