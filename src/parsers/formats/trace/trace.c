#include "parsers/formats/trace/trace.h"

#include "parsers/formats/trace/trace_cpu.h"
#include "parsers/formats/trace/trace_samples.h"
#include "parsers/shapes/spans.h"

#include <math.h>

#define WHOLE_PROCESS INT64_MIN

/* A thread or a process. */
typedef struct {
    TraceNumber pid, within;
} Key;

/* A thread, or a process for its name. */
typedef struct {
    Key key;
    StringId name;
    Spans spans;
    ARRAY(SpanEdge) includes; /* The headers that clang is inside. */
} Track;

typedef struct {
    TraceScanner scanner;
    Import *import;
    TraceContent wanted;
    const TraceRecord *event;
    double origin;
    Dict track_keys;
    ARRAY(Track) tracks;
    Scripts scripts;
    TraceCpuProfiles profiles;
    TraceSamples samples;
    uint32_t latest_track;
    IdArray function_of_label;
    Buffer text;
    uint64_t of_phase[UINT8_MAX + 1]; /* Counts the events that are not read. */
    uint64_t timed_events;
    bool has_time, has_several_processes;
} Trace;

static Text key_bytes(const Key *key)
{
    return (Text){(const char *)key, sizeof *key};
}

static uint32_t find_track(Trace *trace, TraceNumber tid)
{
    const Key key = {trace->event->pid, tid};
    if (!trace->tracks.count ||
        !text_equals(key_bytes(&key), key_bytes(&trace->tracks.at[trace->latest_track].key))) {
        trace->latest_track = dict_intern(&trace->track_keys, key_bytes(&key));
        if (trace->latest_track == trace->tracks.count)
            ARRAY_PUSH(&trace->tracks, (Track){.key = key});
    }
    return trace->latest_track;
}

static Track *event_track(Trace *trace)
{
    const uint32_t track = find_track(trace, trace->event->tid);
    return &trace->tracks.at[track];
}

static double nanoseconds(Trace *trace, double time)
{
    if (isnan(trace->origin))
        trace->origin = ticks_origin(time);
    return ticks_nanoseconds(time - trace->origin);
}

static Text join(Buffer *scratch, Text name, Text detail)
{
    if (!detail.length)
        return name;
    if (name.length && detail.at == text_end(name) + 1)
        return text_between(name.at, text_end(detail));
    buffer_set(scratch, name);
    ARRAY_PUSH(scratch, ' ');
    buffer_append(scratch, detail);
    return buffer_text(scratch);
}

/* clang's events are `NAME DETAIL`. Their module is the name, so that grouping sums each kind. */
static FunctionId event_function(Trace *trace)
{
    Import *import = trace->import;
    const TraceRecord *event = trace->event;
    const Text name = trace_text(event, TRACE_NAME);
    const Text detail = trace_text(event, TRACE_DETAIL);
    if (trace_text(event, TRACE_FILE).length)
        return import_symbol(import, name, (Text){0}, trace_text(event, TRACE_FILE), 0);
    const StringId label = import_string(import, join(&trace->text, name, detail));
    ARRAY_EXTEND(&trace->function_of_label, (size_t)label + 1, ARRAY_FILL_NONE);
    FunctionId *known = &trace->function_of_label.at[label];
    if (*known == NONE) {
        /* clang traces each file of a build apart. */
        import->recording.is_part |= text_is(name, "ExecuteCompiler") || text_is(name, "Frontend");
        const Text category = trace_text(event, TRACE_CATEGORY);
        Function function = {.name = label};
        function.module =
            import_string(import, detail.length || !category.length ? name : category);
        if (text_is(name, "Source") || event->names_a_file)
            function.file = import_string(import, detail);
        *known = import_function(import, function);
    }
    return *known;
}

/* clang opens a header while it looks ahead from the declaration before, and likewise closes it,
 * so the two can overlap. */
static SpanFrame event_frame(Trace *trace)
{
    const TraceRecord *event = trace->event;
    return (SpanFrame){.function = event_function(trace),
                       .line = event->line & SPAN_LINE_MASK,
                       .is_call = !event->is_sampled,
                       .is_firm = event->phase == 'b'};
}

static SpanEdge event_edge(Trace *trace, bool begins)
{
    return (SpanEdge){nanoseconds(trace, trace->event->time),
                      begins ? event_frame(trace) : (SpanFrame){.function = NONE},
                      import_string(trace->import, trace_text(trace->event, TRACE_NAME))};
}

static void add_include_edge(Trace *trace, bool begins)
{
    const SpanEdge edge = event_edge(trace, begins);
    Track *track = event_track(trace);
    if (begins) {
        ARRAY_PUSH(&track->includes, edge);
    } else if (track->includes.count) {
        const SpanEdge begin = ARRAY_POP(&track->includes);
        spans_add(&track->spans, begin.time, edge.time, begin.frame);
    }
}

static void add_timed_event(Trace *trace)
{
    const TraceRecord *event = trace->event;
    trace->timed_events++;
    trace->has_time |= event->phase != 'X' || event->duration > 0;
    if (event->phase == 'X') {
        const double start = nanoseconds(trace, event->time);
        const SpanFrame frame = event_frame(trace);
        spans_add(&event_track(trace)->spans, start, start + ticks_nanoseconds(event->duration),
                  frame);
    } else if (event->phase == 'B' || event->phase == 'E') {
        const SpanEdge edge = event_edge(trace, event->phase == 'B');
        Spans *spans = &event_track(trace)->spans;
        ARRAY_PUSH(&spans->edges, edge);
    } else {
        add_include_edge(trace, event->phase == 'b');
    }
}

static void add_metadata(Trace *trace)
{
    const TraceRecord *event = trace->event;
    const Text name = trace_text(event, TRACE_NAME);
    const bool of_thread = text_is(name, "thread_name");
    if (of_thread || text_is(name, "process_name")) {
        const uint32_t track = find_track(trace, of_thread ? event->tid : WHOLE_PROCESS);
        trace->tracks.at[track].name =
            import_string(trace->import, trace_text(event, TRACE_GIVEN_NAME));
    }
}

static void add_event(Trace *trace)
{
    const TraceRecord *event = trace->event;
    if (event->phase == 'M')
        add_metadata(trace);
    else if ((trace->wanted & TRACE_CPU_PROFILES) && trace_record_has_cpu_profile(event))
        trace_cpu_add(trace->import, &trace->profiles, event, find_track(trace, event->tid));
    else if ((trace->wanted & TRACE_EVENTS) && trace_record_is_timed(event))
        add_timed_event(trace);
    else if (!event->is_summary)
        trace->of_phase[(uint8_t)event->phase]++;
}

static void add_sample(Trace *trace)
{
    const TraceRecord *event = trace->event;
    if (trace_text(event, TRACE_FRAME).length)
        trace_samples_add(&trace->samples, find_track(trace, event->tid),
                          nanoseconds(trace, event->time), trace_text(event, TRACE_FRAME));
}

static void read_records(Trace *trace, void (*add)(Trace *))
{
    if (!cursor_array(&trace->import->json))
        return;
    trace->scanner.checks_times = add == add_event && (trace->wanted & TRACE_EVENTS);
    trace->scanner.is_done = false;
    Relay *relay = relay_start(trace->import, trace_record_produce, &trace->scanner);
    for (Text records; relay_next(relay, &records);) {
        for (; records.length; records = text_after(records, trace->event->size)) {
            trace->event = (const void *)records.at;
            add(trace);
        }
    }
    relay_stop(relay);
}

static void read_document(Trace *trace)
{
    Cursor *json = &trace->import->json;
    if (cursor_kind(json) == CURSOR_ARRAY) {
        /* A bare array need not be closed. */
        read_records(trace, add_event);
        json->ran_out &= trace->scanner.ended_inside_event;
        return;
    }
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "traceEvents"))
            read_records(trace, add_event);
        else if (text_is(key, "stackFrames") && cursor_kind(json) == CURSOR_OBJECT)
            trace_samples_read_frames(trace->import, &trace->samples);
        else if (text_is(key, "samples") && cursor_kind(json) == CURSOR_ARRAY)
            read_records(trace, add_sample);
        else if (text_is(key, "beginningOfTime"))
            trace->import->recording.date =
                cursor_quoted_number(json) * NANOSECONDS_PER_MICROSECOND / NANOSECONDS_PER_SECOND;
        else
            cursor_skip(json);
    }
}

/* "Renderer CrRendererMain 7792/775" */
static void choose_thread(Trace *trace, uint32_t track)
{
    const Key key = trace->tracks.at[track].key;
    const uint32_t process =
        dict_find(&trace->track_keys, key_bytes(&(Key){key.pid, WHOLE_PROCESS}));
    const StringId names[] = {process == NONE ? EMPTY_STRING : trace->tracks.at[process].name,
                              trace->tracks.at[track].name};
    trace->text.count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i] != EMPTY_STRING)
            buffer_format(&trace->text, "%.*s ", TEXT_ARGS(import_text(trace->import, names[i])));
    }
    trace_append_id(&trace->scanner, key.pid, &trace->text);
    ARRAY_PUSH(&trace->text, '/');
    trace_append_id(&trace->scanner, key.within, &trace->text);
    import_thread(trace->import, buffer_text(&trace->text));
    if (trace->has_several_processes) {
        trace->text.count = 0;
        trace_append_id(&trace->scanner, key.pid, &trace->text);
        import_label(trace->import, text_of("process"), buffer_text(&trace->text));
        import_label(trace->import, text_of("command"), import_text(trace->import, names[0]));
    }
}

static bool has_several_processes(const Trace *trace)
{
    ARRAY_EACH (track, &trace->tracks) {
        if (track->key.pid != trace->tracks.at[0].key.pid)
            return true;
    }
    return false;
}

static void report_unread(const Trace *trace)
{
    static const struct {
        const char *phases, *kind;
    } kinds[] = {
        {"XBE", "timed events"},  {"benSTpF", "asynchronous events"},
        {"iIR", "instants"},      {"C", "counters"},
        {"stf", "flow events"},   {"P", "CPU profile events"},
        {"NOD", "object events"}, {"vV", "memory dumps"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        uint64_t count = 0;
        for (const char *phase = kinds[i].phases; *phase; phase++)
            count += trace->of_phase[(uint8_t)*phase];
        if (count)
            import_unread_events(trace->import, text_of(kinds[i].kind), count);
    }
}

static bool import_cpu_profiles(Trace *trace)
{
    bool found = false;
    trace_cpu_choose(trace->import, &trace->profiles);
    ARRAY_EACH (profile, &trace->profiles.all) {
        if (profile->is_shown) {
            found = true;
            import_set_format(trace->import, CHROME_TIMELINE_ID);
            choose_thread(trace, profile->track);
            v8_cpu_import(trace->import, &profile->cpu);
        }
    }
    return found;
}

/* A trace is shown by its samples only if it has no timed events: both cover the same time. */
static void import_samples(Trace *trace)
{
    const TraceSamples *samples = &trace->samples;
    for (uint32_t track = 0; track < samples->of_track.count; track++) {
        if (samples->of_track.at[track].count) {
            choose_thread(trace, track);
            trace_samples_import(trace->import, &trace->samples, track);
        }
    }
}

static void import_events(Trace *trace)
{
    Import *import = trace->import;
    SpanFaults faults = {0};
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        Spans *spans = &trace->tracks.at[track].spans;
        if (spans->all.count || spans->edges.count) {
            choose_thread(trace, track);
            spans_import(import, spans, &faults);
            spans_free(spans);
        }
    }
    if (faults.unended)
        import_warn(import, "events that never end last as long as their parent or thread: %zu",
                    faults.unended);
    if (faults.unbegun)
        import_warn(import, "events that end without having begun are left out: %zu",
                    faults.unbegun);
    if (faults.overlapping)
        import_warn(import, "events that overlap without nesting are cut to fit: %zu",
                    faults.overlapping);
}

static void free_trace(Trace *trace)
{
    dict_free(&trace->scanner.labels);
    trace_samples_free(&trace->samples);
    ARRAY_FREE(&trace->text);
    ARRAY_FREE(&trace->scanner.symbol);
    ARRAY_EACH (track, &trace->tracks) {
        spans_free(&track->spans);
        ARRAY_FREE(&track->includes);
    }
    trace_cpu_free(&trace->profiles);
    scripts_free(&trace->scripts);
    ARRAY_FREE(&trace->tracks);
    ARRAY_FREE(&trace->function_of_label);
    dict_free(&trace->track_keys);
}

void trace_read(Import *import, TraceContent wanted)
{
    Trace trace = {.import = import, .wanted = wanted, .origin = NAN};
    trace.profiles.scripts = trace.samples.scripts = &trace.scripts;
    read_document(&trace);
    trace.has_several_processes = has_several_processes(&trace);
    if (import_cpu_profiles(&trace))
        trace.of_phase['X'] += trace.timed_events;
    else if (trace.has_time)
        import_events(&trace);
    if (import_is_empty(import) && (wanted & TRACE_EVENTS))
        import_samples(&trace);
    report_unread(&trace);
    free_trace(&trace);
}
