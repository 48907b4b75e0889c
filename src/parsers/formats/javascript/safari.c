/* A recording exported from Safari's Timelines tab. Stacks and their durations are two lists. */
#include "parsers/core/format.h"

#include "parsers/formats/javascript/script.h"

typedef struct {
    StackId stack;
    double end; /* Seconds. */
} Trace;

typedef struct {
    Import *import;
    ARRAY(Trace) traces;
    Numbers durations; /* Seconds. */
    IdArray frames;
    Scripts scripts;
} Reader;

static FunctionId read_frame(Reader *reader)
{
    Import *import = reader->import;
    Cursor *json = &import->json;
    Function function = {0};
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "url"))
            script_place(import, &reader->scripts, cursor_string(json), &function);
        else if (text_is(key, "name"))
            function.name = import_string(import, cursor_string(json));
        else if (text_is(key, "line"))
            function.line = number_to_uint32(cursor_number(json));
        else
            cursor_skip(json);
    }
    return import_function(import, function);
}

static void read_trace(Reader *reader)
{
    Cursor *json = &reader->import->json;
    double end = 0;
    reader->frames.count = 0;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "stackFrames")) {
            CURSOR_EACH_ITEM (json)
                import_push_frame(reader->import, &reader->frames, read_frame(reader));
        } else if (text_is(key, "timestamp")) {
            end = cursor_number(json);
        } else {
            cursor_skip(json);
        }
    }
    if (cursor_ok(json))
        ARRAY_PUSH(&reader->traces,
                   (Trace){import_leaf_first(reader->import, ROOT, &reader->frames), end});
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
    for (size_t i = 0; i < reader->traces.count; i++) {
        const Trace *trace = &reader->traces.at[i];
        if (!timed) {
            import_add(import, trace->stack, samples, 1);
        } else if (i < timed) {
            const double duration = reader->durations.at[i] * NANOSECONDS_PER_SECOND;
            const double start = trace->end * NANOSECONDS_PER_SECOND - duration;
            import_sample(import, trace->stack,
                          (Sample){.start = start,
                                   .duration = duration,
                                   .amount = duration,
                                   .metric = (uint8_t)time,
                                   .counter = (uint8_t)samples});
        }
    }
}

static void read_safari(Import *import)
{
    Cursor *json = &import->json;
    Reader reader = {.import = import};
    for (bool is_object = cursor_object(json); is_object && cursor_seek(json, "recording");) {
        CURSOR_EACH_KEY (json, key) {
            if (text_is(key, "sampleStackTraces")) {
                CURSOR_EACH_ITEM (json)
                    read_trace(&reader);
            } else if (text_is(key, "sampleDurations")) {
                cursor_numbers(json, &reader.durations);
            } else if (text_is(key, "displayName")) {
                import_title(import, cursor_string(json));
            } else {
                cursor_skip(json);
            }
        }
    }
    import_traces(&reader);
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
