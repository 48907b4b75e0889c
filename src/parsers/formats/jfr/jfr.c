/* Java Flight Recorder, as the JDK and async-profiler write it. This file says what the events
 * mean; the files in jfr/ decode them. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/jfr/traces.h"

typedef enum {
    EXECUTION,
    WALL_CLOCK,
    CPU_TIME,
    ALLOCATION,
    NEW_BUFFER,
    OUTSIDE_BUFFER,
    SETTING,
    OTHER_EVENT,
} EventKind;

static const struct {
    const char *type;
    const char *metric;
    Unit unit;
    FieldName amount;
} kinds[OTHER_EVENT] = {
    [EXECUTION] = {"jdk.ExecutionSample", "samples", UNIT_COUNT, OTHER_FIELD},
    [WALL_CLOCK] = {"profiler.WallClockSample", "wall_samples", UNIT_COUNT, FIELD_SAMPLES},
    [CPU_TIME] = {"jdk.CPUTimeSample", "cpu_samples", UNIT_COUNT, OTHER_FIELD},
    [ALLOCATION] = {"jdk.ObjectAllocationSample", "alloc", UNIT_BYTES, FIELD_WEIGHT},
    /* The object that opens a thread's allocation buffer stands for all of that buffer. */
    [NEW_BUFFER] = {"jdk.ObjectAllocationInNewTLAB", "alloc", UNIT_BYTES, FIELD_TLAB_SIZE},
    [OUTSIDE_BUFFER] = {"jdk.ObjectAllocationOutsideTLAB", "alloc", UNIT_BYTES,
                        FIELD_ALLOCATION_SIZE},
    [SETTING] = {.type = "jdk.ActiveSetting"},
};

typedef struct {
    Import *import;
    double period;      /* Of execution samples, in nanoseconds; 0 when unknown. */
    bool counts_events; /* async-profiler samples something other than time. */
    MetricId time;      /* NONE unless the period was known at the first execution sample. */

    /* Of the current chunk. */
    Chunk chunk;
    TypeIndex types[OTHER_EVENT];
    MetricId metrics[OTHER_EVENT]; /* NONE for a kind that does not count. */
} Reader;

static bool probe(const Head *head)
{
    return text_equals(text_first(head->text, CHUNK_MAGIC.length), CHUNK_MAGIC);
}

static uint64_t type_id_of(const Reader *reader, EventKind kind)
{
    return reader->types[kind] != NONE ? reader->chunk.schema.types.at[reader->types[kind]].id
                                       : UINT64_MAX;
}

static EventKind kind_of(const Reader *reader, uint64_t type_id)
{
    EventKind kind = 0;
    while (kind < OTHER_EVENT && type_id_of(reader, kind) != type_id)
        kind++;
    return kind;
}

static bool read_event(Reader *reader, EventKind kind, Wire *body, Object *event)
{
    schema_read_object(&reader->chunk.schema, body, reader->types[kind], event);
    return chunk_check(&reader->chunk, body, kinds[kind].type);
}

/* `20 ms`, or bare nanoseconds; 0 for anything else. */
static double parse_period(Text text)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double period;
    if (!number_take(&text, &period) || period < 0)
        return 0;
    text = text_trim(text);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!text.length || text_is(text, units[i]))
            return period;
        period *= 1e3;
    }
    return 0;
}

static bool is_clock(Text event)
{
    return !event.length || text_is(event, "cpu") || text_is(event, "wall") ||
           text_ends(event, "timer") || text_ends(event, "-clock");
}

/* The JDK has a `period`; async-profiler has an `interval` of whichever `event` it samples. */
static void apply_setting(Reader *reader, const Object *setting)
{
    const Text name = chunk_text(&reader->chunk, &setting->slots[FIELD_NAME]);
    const bool is_period = (text_is(name, "period") || text_is(name, "interval")) &&
                           setting->slots[FIELD_ID].number == type_id_of(reader, EXECUTION);
    if (is_period) {
        const double period =
            parse_period(chunk_text(&reader->chunk, &setting->slots[FIELD_VALUE]));
        reader->period = period > 0 ? period : reader->period;
    } else if (text_is(name, "event")) {
        reader->counts_events = !is_clock(chunk_text(&reader->chunk, &setting->slots[FIELD_VALUE]));
    }
}

/* Applies the chunk's settings, and gives a metric to each kind of sample that it has. */
static void survey_events(Reader *reader)
{
    bool occurs[OTHER_EVENT + 1] = {false};
    Wire events = reader->chunk.events, body;
    for (uint64_t type_id; chunk_next_event(&events, &type_id, &body);) {
        const EventKind kind = kind_of(reader, type_id);
        Object setting;
        occurs[kind] = true;
        if (kind == SETTING && read_event(reader, kind, &body, &setting))
            apply_setting(reader, &setting);
    }
    /* These would count the same bytes again. */
    if (occurs[ALLOCATION])
        occurs[NEW_BUFFER] = occurs[OUTSIDE_BUFFER] = false;

    Import *import = reader->import;
    if (occurs[EXECUTION] && reader->period > 0 && !reader->counts_events &&
        profile_find_metric(import->profile, text_of(kinds[EXECUTION].metric)) == NONE)
        reader->time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    for (EventKind kind = 0; kind < OTHER_EVENT; kind++)
        reader->metrics[kind] =
            occurs[kind] && kinds[kind].metric
                ? import_foreign_metric(import, text_of(kinds[kind].metric), kinds[kind].unit)
                : NONE;
}

static void add_sample(Reader *reader, Traces *traces, EventKind kind, const Object *event)
{
    Import *import = reader->import;
    const Chunk *chunk = &reader->chunk;
    const Slot *slots = event->slots;
    if (chunk->is_cut_short && chunk_constant(chunk, &slots[FIELD_STACK_TRACE]) == NONE)
        return;
    const Trace trace = traces_get(traces, &slots[FIELD_STACK_TRACE]);
    import->labels = traces_thread(
        traces,
        &slots[slots[FIELD_SAMPLED_THREAD].field ? FIELD_SAMPLED_THREAD : FIELD_EVENT_THREAD]);

    const double ticks = (double)(int64_t)slots[FIELD_START_TIME].number - chunk->start_ticks;
    const FieldName amount = kinds[kind].amount;
    Sample sample = {
        .start = chunk->start_nanoseconds + ticks * chunk->nanoseconds_per_tick,
        .amount = amount != OTHER_FIELD ? (double)(int64_t)slots[amount].number : 1,
        .metric = (uint8_t)reader->metrics[kind],
        .counter = NO_COUNTER,
    };
    import_line_cost(import, trace.leaf, sample.metric, sample.amount);
    if (kind == EXECUTION && reader->time != NONE) {
        sample.counter = sample.metric;
        sample.metric = (uint8_t)reader->time;
        sample.amount = sample.duration = reader->period;
        import_line_cost(import, trace.leaf, sample.metric, sample.amount);
    }
    import_sample(import, trace.stack, sample);
}

static void add_samples(Reader *reader)
{
    Traces traces = traces_start(&reader->chunk);
    Wire events = reader->chunk.events, body;
    for (uint64_t type_id, seen = 0; chunk_next_event(&events, &type_id, &body); seen++) {
        if (!input_poll_at(reader->import->input, seen))
            break;
        const EventKind kind = kind_of(reader, type_id);
        Object event;
        if (kind != OTHER_EVENT && reader->metrics[kind] != NONE &&
            read_event(reader, kind, &body, &event))
            add_sample(reader, &traces, kind, &event);
    }
    traces_free(&traces);
}

static void read_jfr(Import *import)
{
    Reader reader = {.import = import, .time = NONE};
    while (chunk_read(&reader.chunk, import)) {
        for (EventKind kind = 0; kind < OTHER_EVENT; kind++)
            reader.types[kind] = schema_find(&reader.chunk.schema, kinds[kind].type);
        survey_events(&reader);
        add_samples(&reader);
        chunk_free(&reader.chunk);
    }
    chunk_free(&reader.chunk);
}

const Format jfr_format = {
    .id = "jfr",
    .description = "Java Flight Recorder and async-profiler: execution and allocation samples",
    .probe_binary = probe,
    .read = read_jfr,
};
