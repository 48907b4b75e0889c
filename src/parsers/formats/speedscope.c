/* speedscope's own format: shared frames, and profiles that are sampled or evented. The frames and
 * a profile's unit may come last, so stacks are gathered over frame numbers and imported at the
 * end. flametop's export adds keys that name the metric, the thread and the module, and that
 * mark a function as placed or idle. */
#include "parsers/core/format.h"

#include "parsers/formats/dotnet.h"
#include "parsers/shapes/links.h"

#include <math.h>

typedef struct {
    const char *name, *metric;
    Unit unit;
    double scale;
} FileUnit;

static const FileUnit file_units[] = {
    {"none", "samples", UNIT_COUNT, 1},
    {"bytes", "alloc", UNIT_BYTES, 1},
    {"nanoseconds", "time", UNIT_NANOSECONDS, 1},
    {"microseconds", "time", UNIT_NANOSECONDS, NANOSECONDS_PER_MICROSECOND},
    {"milliseconds", "time", UNIT_NANOSECONDS, NANOSECONDS_PER_MILLISECOND},
    {"seconds", "time", UNIT_NANOSECONDS, NANOSECONDS_PER_SECOND},
};

/* One of the file's profiles. Stack i has weight i. */
typedef struct {
    StringId name, thread, metric, metric_unit;
    const FileUnit *unit;
    double start, end;
    IdArray stacks;
    Numbers weights;
    Numbers starts; /* Only for an evented profile. */
    StackId open;   /* Its stack since the latest event, which was at `now`. */
    double now;
} Track;

/* The format does not say what a frame's line is, so that depends on who wrote the file. */
typedef enum {
    LINES_UNKNOWN, /* Where the function is defined, if there is a column too. */
    LINES_DEFINING,
    LINES_EXECUTING,
    LINES_MARKED, /* flametop marks each function that is placed. */
} LineMeaning;

static const struct {
    const char *prefix;
    LineMeaning lines;
} exporters[] = {
    {"py-spy", LINES_EXECUTING},      {"rbspy", LINES_EXECUTING}, {"Austin", LINES_EXECUTING},
    {"pyinstrument", LINES_DEFINING}, {"flametop", LINES_MARKED},
};

typedef struct {
    Import *import;
    ARRAY(Function) frames;
    LineMeaning lines;
    Stacks stacks;    /* Over frame numbers. */
    IdArray previous; /* The stack at each depth of the previous sample. */
    ARRAY(Track) tracks;
    uint32_t active;
} Reader;

static StringId read_string(Import *import)
{
    return import_string(import, cursor_label(&import->json));
}

static void read_frames(Reader *reader)
{
    Import *import = reader->import;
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
            ARRAY_PUSH(&reader->frames, function);
    }
}

static StackId read_sample(Reader *reader)
{
    Cursor *json = &reader->import->json;
    IdArray *previous = &reader->previous;
    StackId stack = ROOT;
    size_t depth = 0;
    CURSOR_EACH_ITEM (json) {
        double run[CURSOR_RUN];
        for (size_t i = 0, count = cursor_number_run(json, run); i < count; i++) {
            const uint32_t frame = row_of_number(run[i]);
            if (depth == previous->count ||
                stack_function(&reader->stacks, previous->at[depth]) != frame) {
                previous->count = depth;
                ARRAY_PUSH(previous, stacks_call(&reader->stacks, stack, frame));
            }
            stack = previous->at[depth++];
        }
    }
    return stack;
}

static void read_samples(Reader *reader, Track *track)
{
    Cursor *json = &reader->import->json;
    CURSOR_EACH_ITEM (json) {
        const StackId stack = read_sample(reader);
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

static void read_event(Reader *reader, Track *track)
{
    Input *input = reader->import->input;
    Cursor *json = &reader->import->json;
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
        track->open = stacks_call(&reader->stacks, track->open, frame);
    else if (track->open != ROOT && stack_function(&reader->stacks, track->open) == frame)
        track->open = stack_parent(&reader->stacks, track->open);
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

static void read_track(Reader *reader)
{
    Import *import = reader->import;
    Cursor *json = &import->json;
    Track track = {.now = -INFINITY};
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "samples")) {
            read_samples(reader, &track);
        } else if (text_is(key, "weights")) {
            cursor_numbers(json, &track.weights);
        } else if (text_is(key, "events")) {
            CURSOR_EACH_ITEM (json)
                read_event(reader, &track);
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
    ARRAY_PUSH(&reader->tracks, track);
}

static bool is_timed(const Track *track)
{
    return track->unit->unit == UNIT_NANOSECONDS && !track->metric;
}

/* Entries can be counted as samples only when none stands for several. */
static bool is_evenly_sampled(const Reader *reader)
{
    ARRAY_EACH (track, &reader->tracks) {
        if (track->stacks.count && (!is_timed(track) || track->starts.count))
            return false;
        for (size_t i = 0; i < track->stacks.count; i++) {
            if (track->weights.at[i] != track->weights.at[0])
                return false;
        }
    }
    return true;
}

static MetricId metric_of(Import *import, const Track *track)
{
    Unit unit = track->unit->unit;
    if (text_is(import_text(import, track->metric_unit), unit_name(UNIT_CYCLES)))
        unit = UNIT_CYCLES;
    if (!track->metric)
        return import_foreign_metric(import, text_of(track->unit->metric), unit);
    const Text name = import_text(import, track->metric);
    return import_foreign_metric(import, name, unit);
}

/* Two profiles of one name are still two threads. */
static void choose_thread(Import *import, const Track *track, Dict *threads)
{
    const uint32_t known = dict_count(threads);
    const Text name = import_text(import, track->thread ? track->thread : track->name);
    char *numbered = string_format("%.*s #%u", TEXT_ARGS(name), known + 1);
    const bool is_taken = dict_intern(threads, name) < known && is_timed(track);
    if (is_taken)
        dict_intern(threads, text_of(numbered));
    import_thread(import, is_taken ? text_trim(text_of(numbered)) : name);
    free(numbered);
}

/* The thread's state that a frame stands for, or NULL if it is a function. */
static const char *state_of_frame(const Reader *reader, uint32_t number)
{
    if (number >= reader->frames.count || reader->lines != LINES_UNKNOWN ||
        reader->frames.at[number].file != EMPTY_STRING)
        return NULL;
    return dotnet_thread_state(import_text(reader->import, reader->frames.at[number].name));
}

static Location locate_frame(const Reader *reader, uint32_t number)
{
    if (state_of_frame(reader, number))
        return (Location){.function = NO_FRAME};
    Function function = reader->frames.at[number];
    function.is_placed |= function.line && (reader->lines == LINES_DEFINING ||
                                            (reader->lines == LINES_UNKNOWN && function.column));
    if (!function.is_placed && function.name != EMPTY_STRING && !function.anonymous)
        function.column = 0;
    /* V8's name for idle time outlasts a conversion. */
    function.is_idle |= function.file == EMPTY_STRING &&
                        text_is(import_text(reader->import, function.name), "(idle)");
    return (Location){.function = import_function(reader->import, function),
                      .line = reader->lines == LINES_EXECUTING ? function.line : 0};
}

static void import_track(const Reader *reader, const Track *track, Links *links,
                         bool counts_samples)
{
    Import *import = reader->import;
    const MetricId metric = metric_of(import, track);
    const MetricId counter = counts_samples ? import_sample_count(import) : NO_COUNTER;
    const LabelSetId labels = import->labels;
    double now = track->start * track->unit->scale;
    for (size_t i = 0; i < track->stacks.count; i++) {
        const StackId stack = track->stacks.at[i];
        const double weight = track->weights.at[i] * track->unit->scale;
        if (i < track->starts.count)
            now = track->starts.at[i] * track->unit->scale;
        if (stack != ROOT && links->rows.at[stack].function == NO_FRAME)
            import_label(import, text_of("state"),
                         text_of(state_of_frame(reader, stack_function(&reader->stacks, stack))));
        if (is_timed(track))
            links_add_sample(import, links, stack,
                             (Sample){.start = now,
                                      .duration = weight,
                                      .amount = weight,
                                      .metric = (uint8_t)metric,
                                      .counter = (uint8_t)counter,
                                      .measured = !counts_samples});
        else
            links_add_cost(import, links, stack, metric, weight);
        import->labels = labels;
        now += weight;
    }
    if (counts_samples)
        import->recording.interval = track->weights.at[0] * track->unit->scale;
}

/* py-spy and rbspy name a profile after its process when they follow subprocesses. */
static Text process_of(const Import *import, const Track *track)
{
    Text name = import_text(import, track->name);
    const bool has_process =
        text_skip(&name, "Process ") || text_skip(&name, "rbspy profile - pid ");
    return has_process && name.length && is_digit(*name.at) ? text_take_word(&name) : (Text){0};
}

static bool has_several_processes(const Reader *reader)
{
    ARRAY_EACH (track, &reader->tracks) {
        if (!text_equals(process_of(reader->import, track),
                         process_of(reader->import, reader->tracks.at)))
            return true;
    }
    return false;
}

static void import_tracks(Reader *reader)
{
    Import *import = reader->import;
    LinkFrames frames = {0};
    for (uint32_t number = 0; number < reader->frames.count; number++)
        ARRAY_PUSH(&frames, locate_frame(reader, number));
    Links links = links_of_stacks(import, &reader->stacks, &frames);
    Dict threads = {0};
    const bool counts_samples = is_evenly_sampled(reader);
    const bool labels_processes = has_several_processes(reader);
    for (uint32_t i = 0; i < reader->tracks.count; i++) {
        const Track *track = &reader->tracks.at[i];
        if (!track->stacks.count)
            continue;
        choose_thread(import, track, &threads);
        if (labels_processes)
            import_label(import, text_of("process"), process_of(import, track));
        import_track(reader, track, &links, counts_samples);
        if (i == reader->active)
            import_prefer_metric(import, metric_of(import, track));
    }
    dict_free(&threads);
    links_free(&links);
    ARRAY_FREE(&frames);
}

static void read_exporter(Reader *reader)
{
    Import *import = reader->import;
    import->recording.profiler = read_string(import);
    for (size_t i = 0; i < COUNT_OF(exporters); i++) {
        if (text_starts(import_text(import, import->recording.profiler), exporters[i].prefix))
            reader->lines = exporters[i].lines;
    }
}

static void read_speedscope(Import *import)
{
    Cursor *json = &import->json;
    Reader reader = {.import = import, .active = NONE};
    stacks_init(&reader.stacks);
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "shared")) {
            for (bool is_object = cursor_object(json); is_object && cursor_seek(json, "frames");)
                read_frames(&reader);
        } else if (text_is(key, "profiles")) {
            CURSOR_EACH_ITEM (json)
                read_track(&reader);
        } else if (text_is(key, "name")) {
            import_title(import, cursor_label(json));
        } else if (text_is(key, "exporter")) {
            read_exporter(&reader);
        } else if (text_is(key, "activeProfileIndex")) {
            reader.active = row_of_number(cursor_quoted_number(json));
        } else {
            cursor_skip(json);
        }
    }
    import_tracks(&reader);
    ARRAY_EACH (track, &reader.tracks) {
        ARRAY_FREE(&track->stacks);
        ARRAY_FREE(&track->weights);
        ARRAY_FREE(&track->starts);
    }
    ARRAY_FREE(&reader.tracks);
    ARRAY_FREE(&reader.frames);
    ARRAY_FREE(&reader.previous);
    stacks_free(&reader.stacks);
}

const Format speedscope_format = {
    .id = "speedscope",
    .description = "speedscope JSON, from py-spy, rbspy, dotnet-trace, pyinstrument and others",
    .json_marks = {"shared.frames", "profiles.events.frame", "profiles.samples",
                   "$schema profiles.unit"},
    .read_json = read_speedscope,
};
