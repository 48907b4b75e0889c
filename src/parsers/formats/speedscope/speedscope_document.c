#include "parsers/formats/speedscope/speedscope_document.h"

#include "parsers/shapes/links.h"

#include <math.h>

static const FileUnit file_units[] = {
    {"none", "samples", UNIT_COUNT, 1},
    {"bytes", "alloc", UNIT_BYTES, 1},
    {"nanoseconds", "time", UNIT_NANOSECONDS, 1},
    {"microseconds", "time", UNIT_NANOSECONDS, NANOSECONDS_PER_MICROSECOND},
    {"milliseconds", "time", UNIT_NANOSECONDS, NANOSECONDS_PER_MILLISECOND},
    {"seconds", "time", UNIT_NANOSECONDS, NANOSECONDS_PER_SECOND},
};

static const struct {
    const char *prefix;
    LineMeaning lines;
} exporters[] = {
    {"py-spy", LINES_EXECUTING},      {"rbspy", LINES_EXECUTING}, {"Austin", LINES_EXECUTING},
    {"pyinstrument", LINES_DEFINING}, {"flametop", LINES_MARKED},
};

static StringId read_string(Import *import)
{
    return import_string(import, cursor_label(&import->json));
}

static void read_frames(SpeedscopeDocument *document)
{
    Import *import = document->import;
    Cursor *json = &import->json;
    CURSOR_EACH_ITEM (json) {
        Function function = {0};
        CURSOR_EACH_KEY (json, key) {
            if (text_is(key, "name"))
                function.name = read_string(import);
            else if (text_is(key, "file"))
                function.file = read_string(import);
            else if (text_is(key, "module"))
                function.module = read_string(import);
            else if (text_is(key, "line"))
                function.line = number_to_uint32(cursor_quoted_number(json));
            else if (text_is(key, "col"))
                function.column = number_to_uint32(cursor_quoted_number(json));
            else if (text_is(key, "placed"))
                function.is_placed = cursor_boolean(json);
            else if (text_is(key, "idle"))
                function.is_idle = cursor_boolean(json);
            else if (text_is(key, "anonymous"))
                function.anonymous = cursor_boolean(json);
            else
                cursor_skip(json);
        }
        if (cursor_ok(json))
            ARRAY_PUSH(&document->frames, function);
    }
}

static StackId read_sample(SpeedscopeDocument *document)
{
    Cursor *json = &document->import->json;
    IdArray *previous = &document->previous;
    StackId stack = ROOT;
    size_t depth = 0;
    CURSOR_EACH_ITEM (json) {
        double run[CURSOR_RUN];
        for (size_t i = 0, count = cursor_number_run(json, run); i < count; i++) {
            const uint32_t frame = row_of_number(run[i]);
            if (depth == previous->count ||
                stack_function(&document->stacks, previous->at[depth]) != frame) {
                previous->count = depth;
                ARRAY_PUSH(previous, stacks_call(&document->stacks, stack, frame));
            }
            stack = previous->at[depth++];
        }
    }
    return stack;
}

static void read_samples(SpeedscopeDocument *document, Track *track)
{
    Cursor *json = &document->import->json;
    CURSOR_EACH_ITEM (json) {
        const StackId stack = read_sample(document);
        if (cursor_ok(json))
            ARRAY_PUSH(&track->stacks, stack);
    }
}

static void pass_time(Track *track, double until)
{
    if (track->open != ROOT && until > track->now) {
        ARRAY_PUSH(&track->stacks, track->open);
        ARRAY_PUSH(&track->starts, track->now);
        ARRAY_PUSH(&track->weights, until - track->now);
    }
    track->now = until;
}

static void read_event(SpeedscopeDocument *document, Track *track)
{
    Input *input = document->import->input;
    Cursor *json = &document->import->json;
    bool opens = false;
    double time = NAN;
    uint32_t frame = NONE;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "type"))
            opens = text_is(cursor_string(json), "O");
        else if (text_is(key, "at"))
            time = cursor_quoted_number(json);
        else if (text_is(key, "frame"))
            frame = row_of_number(cursor_quoted_number(json));
        else
            cursor_skip(json);
    }
    if (!cursor_ok(json))
        return;
    if (!(time >= track->now)) {
        input_fail(input, "an event at %g is out of order", time);
        return;
    }
    pass_time(track, time);
    if (opens)
        track->open = stacks_call(&document->stacks, track->open, frame);
    else if (track->open != ROOT && stack_function(&document->stacks, track->open) == frame)
        track->open = stack_parent(&document->stacks, track->open);
    else
        input_fail(input, "frame %u is closed at %g, but is not on top of the stack", frame, time);
}

static const FileUnit *read_unit(Cursor *json)
{
    const Text name = cursor_string(json);
    for (size_t i = 0; i < COUNT_OF(file_units); i++) {
        if (text_is(name, file_units[i].name))
            return &file_units[i];
    }
    /* speedscope shows a unit that it does not know as a plain number. */
    return cursor_ok(json) ? file_units : NULL;
}

static void read_track(SpeedscopeDocument *document)
{
    Import *import = document->import;
    Cursor *json = &import->json;
    Track track = {.now = -INFINITY};
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "samples")) {
            read_samples(document, &track);
        } else if (text_is(key, "weights")) {
            cursor_numbers(json, &track.weights);
        } else if (text_is(key, "events")) {
            CURSOR_EACH_ITEM (json)
                read_event(document, &track);
        } else if (text_is(key, "unit")) {
            track.unit = read_unit(json);
        } else if (text_is(key, "startValue")) {
            track.start = cursor_quoted_number(json);
        } else if (text_is(key, "endValue")) {
            track.end = cursor_quoted_number(json);
        } else {
            StringId *string = text_is(key, "name")         ? &track.name
                               : text_is(key, "thread")     ? &track.thread
                               : text_is(key, "metric")     ? &track.metric
                               : text_is(key, "metricUnit") ? &track.metric_unit
                                                            : NULL;
            if (string)
                *string = read_string(import);
            else
                cursor_skip(json);
        }
    }
    if (cursor_ok(json)) {
        pass_time(&track, track.end);
        track.unit = track.unit ? track.unit : file_units;
        if (track.stacks.count != track.weights.count)
            input_fail(import->input, "a profile has %zu samples, but %zu weights",
                       track.stacks.count, track.weights.count);
    }
    /* Of a profile that is cut short, only weights with a known unit can be shown. */
    track.stacks.count = track.unit ? MIN(track.stacks.count, track.weights.count) : 0;
    ARRAY_PUSH(&document->tracks, track);
}

static void read_exporter(SpeedscopeDocument *document)
{
    Import *import = document->import;
    import->recording.profiler = read_string(import);
    for (size_t i = 0; i < COUNT_OF(exporters); i++) {
        if (text_starts(import_text(import, import->recording.profiler), exporters[i].prefix))
            document->lines = exporters[i].lines;
    }
}

void speedscope_document_read(SpeedscopeDocument *document, Import *import)
{
    Cursor *json = &import->json;
    *document = (SpeedscopeDocument){.import = import, .active = NONE};
    stacks_init(&document->stacks);
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "shared")) {
            for (bool is_object = cursor_object(json); is_object && cursor_seek(json, "frames");)
                read_frames(document);
        } else if (text_is(key, "profiles")) {
            CURSOR_EACH_ITEM (json)
                read_track(document);
        } else if (text_is(key, "name")) {
            import_title(import, cursor_label(json));
        } else if (text_is(key, "exporter")) {
            read_exporter(document);
        } else if (text_is(key, "activeProfileIndex")) {
            document->active = row_of_number(cursor_quoted_number(json));
        } else {
            cursor_skip(json);
        }
    }
}

void speedscope_document_free(SpeedscopeDocument *document)
{
    ARRAY_EACH (track, &document->tracks) {
        ARRAY_FREE(&track->stacks);
        ARRAY_FREE(&track->weights);
        ARRAY_FREE(&track->starts);
    }
    ARRAY_FREE(&document->tracks);
    ARRAY_FREE(&document->frames);
    ARRAY_FREE(&document->previous);
    stacks_free(&document->stacks);
}
