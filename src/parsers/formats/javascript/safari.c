/* A recording exported from Safari's Timelines tab. Stacks and their durations are two lists. */
#include "parsers/core/format.h"

#include "parsers/formats/javascript/script.h"
#include "parsers/shapes/links.h"

typedef struct {
    StackId stack; /* In the reader's `stacks`. */
    double end;    /* Seconds. */
} Trace;

/* A frame, and the expression that it was evaluating. */
typedef struct {
    ScriptFrameId frame;
    uint32_t line, column;
} Position;

typedef struct {
    Import *import;
    ARRAY(Trace) traces;
    Numbers durations; /* Seconds. */
    Scripts scripts;
    Dict positions;
    Stacks stacks;  /* Over the numbers of `positions`. */
    IdArray frames; /* The positions of the stack being read. */
} Reader;

/* Safari gives -1 for a line or column that it does not know. */
ALWAYS_INLINE void read_line_and_column(Cursor *json, Member *member, uint32_t *line,
                                        uint32_t *column)
{
    if (cursor_claim(json, member, "line"))
        *line = number_to_uint32(cursor_quoted_number(json));
    if (cursor_claim(json, member, "column"))
        *column = number_to_uint32(cursor_quoted_number(json));
}

static uint32_t read_position(Reader *reader)
{
    Import *import = reader->import;
    Cursor *json = &import->json;
    ScriptFrame frame = {0};
    Position position = {0};
    CURSOR_EACH_MEMBER (json, member) {
        if (cursor_claim(json, &member, "sourceID"))
            cursor_skip(json);
        if (cursor_claim(json, &member, "name"))
            frame.name = import_string(import, cursor_string(json));
        read_line_and_column(json, &member, &frame.line, &frame.column);
        if (cursor_claim(json, &member, "url"))
            frame.script = scripts_url(import, &reader->scripts, cursor_string(json));
        if (cursor_claim(json, &member, "expressionLocation")) {
            CURSOR_EACH_MEMBER (json, inner)
                read_line_and_column(json, &inner, &position.line, &position.column);
        }
    }
    position.frame = scripts_frame(&reader->scripts, frame);
    return dict_intern(&reader->positions, (Text){(const char *)&position, sizeof position});
}

static void read_trace(Reader *reader)
{
    Cursor *json = &reader->import->json;
    Trace trace = {.stack = ROOT};
    reader->frames.count = 0;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "stackFrames")) {
            CURSOR_EACH_ITEM (json)
                import_push_frame(reader->import, &reader->frames, read_position(reader));
        } else if (text_is(key, "timestamp")) {
            trace.end = cursor_number(json);
        } else {
            cursor_skip(json);
        }
    }
    if (!cursor_ok(json))
        return;
    while (reader->frames.count)
        trace.stack = stacks_call(&reader->stacks, trace.stack, ARRAY_POP(&reader->frames));
    ARRAY_PUSH(&reader->traces, trace);
}

static Links link_stacks(Reader *reader)
{
    LinkFrames frames = {0};
    for (uint32_t id = 0; id < dict_count(&reader->positions); id++) {
        Position position;
        memcpy(&position, dict_text(&reader->positions, id).at, sizeof position);
        ARRAY_PUSH(&frames, scripts_location(reader->import, &reader->scripts, position.frame,
                                             position.line, position.column));
    }
    const Links links = links_of_stacks(reader->import, &reader->stacks, &frames);
    ARRAY_FREE(&frames);
    return links;
}

/* A file cut before the durations still has a count of samples. */
static void import_traces(Reader *reader)
{
    Import *import = reader->import;
    const size_t timed = reader->durations.count;
    if (timed != reader->traces.count && cursor_ok(&import->json))
        input_refuse(import->input, "it has %zu stacks, but %zu durations", reader->traces.count,
                     timed);
    const MetricId time = timed ? import_metric(import, text_of("time"), UNIT_NANOSECONDS) : NONE;
    const MetricId samples = import_sample_count(import);
    Links links = link_stacks(reader);
    for (size_t i = 0; i < reader->traces.count; i++) {
        const Trace *trace = &reader->traces.at[i];
        if (!timed) {
            links_add_cost(import, &links, trace->stack, samples, 1);
        } else if (i < timed) {
            const double duration = reader->durations.at[i] * NANOSECONDS_PER_SECOND;
            const double start = trace->end * NANOSECONDS_PER_SECOND - duration;
            links_add_sample(import, &links, trace->stack,
                             (Sample){.start = start,
                                      .duration = duration,
                                      .amount = duration,
                                      .metric = (uint8_t)time,
                                      .counter = (uint8_t)samples});
        }
    }
    links_free(&links);
}

static void read_safari(Import *import)
{
    Cursor *json = &import->json;
    Reader reader = {.import = import};
    double start = 0, end = 0;
    stacks_init(&reader.stacks);
    for (bool is_object = cursor_object(json); is_object && cursor_seek(json, "recording");) {
        CURSOR_EACH_KEY (json, key) {
            if (text_is(key, "sampleStackTraces")) {
                CURSOR_EACH_ITEM (json)
                    read_trace(&reader);
            } else if (text_is(key, "sampleDurations")) {
                cursor_numbers(json, &reader.durations);
            } else if (text_is(key, "startTime")) {
                start = cursor_number(json);
            } else if (text_is(key, "endTime")) {
                end = cursor_number(json);
            } else if (text_is(key, "records")) {
                CURSOR_EACH_ITEM (json) {
                    cursor_skip(json);
                    import_unread_events(import, text_of("timeline records"), 1);
                }
            } else if (text_is(key, "displayName")) {
                import_title(import, cursor_string(json));
            } else {
                cursor_skip(json);
            }
        }
    }
    import->recording.duration = fmax(end - start, 0) * NANOSECONDS_PER_SECOND;
    import_traces(&reader);
    dict_free(&reader.positions);
    stacks_free(&reader.stacks);
    ARRAY_FREE(&reader.traces);
    ARRAY_FREE(&reader.durations);
    ARRAY_FREE(&reader.frames);
    scripts_free(&reader.scripts);
}

const Format safari_format = {
    .id = "safari",
    .description = "A recording from the Timelines tab of Safari's Web Inspector",
    .json_marks = {"recording.instrumentTypes", "recording.sampleStackTraces"},
    .read_json = read_safari,
};
