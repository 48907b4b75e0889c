/* Java Flight Recorder, as the JDK and async-profiler write it. This file says what the events
 * mean; the others here decode them. */
#include "parsers/core/format.h"

#include "parsers/formats/jfr/settings.h"
#include "parsers/formats/jfr/traces.h"

#include <math.h>

typedef enum {
    EXECUTION,
    CPU_TIME,
    WALL_CLOCK,
    ALLOCATION,
    NEW_BUFFER,
    OUTSIDE_BUFFER,
    NATIVE_ALLOCATION,
    /* These are about the recording. */
    SETTING,
    JVM_INFORMATION,
    LOST_SAMPLES,
    OTHER_EVENT,
} EventKind;

static const struct {
    const char *type;
    const char *metric;
    Unit unit;
    FieldName amount;  /* OTHER_FIELD when each event counts 1. */
    const char *clock; /* The metric for the time that its samples stand for. */
} kinds[OTHER_EVENT] = {
    [EXECUTION] = {"jdk.ExecutionSample", "samples", UNIT_COUNT, OTHER_FIELD, "time"},
    [CPU_TIME] = {"jdk.CPUTimeSample", "cpu_samples", UNIT_COUNT, OTHER_FIELD, "cpu"},
    [WALL_CLOCK] = {"profiler.WallClockSample", "wall_samples", UNIT_COUNT, FIELD_SAMPLES, "wall"},
    [ALLOCATION] = {"jdk.ObjectAllocationSample", "alloc", UNIT_BYTES, FIELD_WEIGHT, NULL},
    /* The object that opens a thread's allocation buffer stands for all of that buffer. */
    [NEW_BUFFER] = {"jdk.ObjectAllocationInNewTLAB", "alloc", UNIT_BYTES, FIELD_TLAB_SIZE, NULL},
    [OUTSIDE_BUFFER] = {"jdk.ObjectAllocationOutsideTLAB", "alloc", UNIT_BYTES,
                        FIELD_ALLOCATION_SIZE, NULL},
    [NATIVE_ALLOCATION] = {"profiler.Malloc", "native_alloc", UNIT_BYTES, FIELD_SIZE, NULL},
    [SETTING] = {.type = "jdk.ActiveSetting"},
    [JVM_INFORMATION] = {.type = "jdk.JVMInformation"},
    [LOST_SAMPLES] = {.type = "jdk.CPUTimeSamplesLost"},
};

/* Where one kind of event is counted. Either is NONE for nowhere. */
typedef struct {
    MetricId amount, time;
} Metrics;

typedef struct {
    Import *import;
    JfrSettings settings;
    double start, end; /* Of all the chunks, in nanoseconds since 1970. */

    /* Of the current chunk. */
    Chunk chunk;
    TypeIndex types[OTHER_EVENT];
    Metrics metrics[OTHER_EVENT];
} Reader;

/* How many events of a type a chunk has. */
typedef struct {
    TypeIndex type;
    uint64_t count;
} Tally;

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

static void read_fact(Reader *reader, EventKind kind, const Object *event)
{
    Import *import = reader->import;
    Chunk *chunk = &reader->chunk;
    if (kind == SETTING)
        jfr_settings_apply(&reader->settings, chunk, event, type_id_of(reader, EXECUTION));
    else if (kind == JVM_INFORMATION)
        import->recording.command =
            import_string(import, chunk_text(chunk, &event->slots[FIELD_JAVA_ARGUMENTS]));
    else
        import->recording.lost_samples += (uint32_t)event->slots[FIELD_LOST_SAMPLES].number;
}

static int most_first(const void *left, const void *right)
{
    const Tally *a = left, *b = right;
    return a->count != b->count ? ORDER(b->count, a->count) : ORDER(a->type, b->type);
}

static void note_unread_events(const Reader *reader, Tally *tallies)
{
    const Schema *schema = &reader->chunk.schema;
    qsort(tallies, schema->types.count, sizeof *tallies, most_first);
    for (size_t i = 0; i < schema->types.count && tallies[i].count; i++) {
        const Type *type = &schema->types.at[tallies[i].type];
        const EventKind kind = kind_of(reader, type->id);
        if (kind == OTHER_EVENT || (kinds[kind].metric && reader->metrics[kind].amount == NONE))
            import_unread_events(reader->import, type->name, tallies[i].count);
    }
}

/* Nanoseconds for each sample of a kind; 0 when that is unknown, or is not a matter of time. */
static double interval_of(const Reader *reader, EventKind kind)
{
    const JfrSettings *settings = &reader->settings;
    if (kind == WALL_CLOCK || (kind == EXECUTION && settings->trigger == TRIGGER_WALL))
        return settings->wall_interval;
    return kind == EXECUTION ? settings->cpu_interval : 0;
}

static Metrics add_metrics(const Reader *reader, EventKind kind)
{
    Import *import = reader->import;
    const Text name = text_of(kinds[kind].metric);
    Metrics metrics = {.time = NONE};
    if (kind == CPU_TIME || interval_of(reader, kind) > 0) {
        const bool is_wall = kind == EXECUTION && reader->settings.trigger == TRIGGER_WALL;
        const Text clock = text_of(kinds[is_wall ? WALL_CLOCK : kind].clock);
        /* Time that began only in a later chunk would pass for that of the whole recording. */
        if (import_has_metric(import, clock) || !import_has_metric(import, name))
            metrics.time = import_metric(import, clock, UNIT_NANOSECONDS);
    }
    metrics.amount = kinds[kind].clock
                         ? import_metric_of_kind(import, name, kinds[kind].unit, METRIC_SAMPLES)
                         : import_metric(import, name, kinds[kind].unit);
    return metrics;
}

/* Reads the chunk's settings and facts, and gives metrics to each kind of sample that it has. */
static void survey_events(Reader *reader)
{
    const Schema *schema = &reader->chunk.schema;
    Tally *tallies = NEW(Tally, schema->types.count);
    bool occurs[OTHER_EVENT + 1] = {false};
    Wire events = reader->chunk.events, body;
    for (uint64_t type_id; chunk_next_event(&events, &type_id, &body);) {
        const TypeIndex type = intmap_get(&schema->type_of_id, type_id);
        if (type_id <= CONSTANTS_EVENT || type == NONE)
            continue;
        tallies[type] = (Tally){type, tallies[type].count + 1};
        const EventKind kind = kind_of(reader, type_id);
        occurs[kind] = true;
        Object event;
        if (kind != OTHER_EVENT && !kinds[kind].metric && read_event(reader, kind, &body, &event))
            read_fact(reader, kind, &event);
    }
    /* These would count the same bytes again. */
    if (occurs[ALLOCATION])
        occurs[NEW_BUFFER] = occurs[OUTSIDE_BUFFER] = false;
    occurs[WALL_CLOCK] |= occurs[EXECUTION] && reader->settings.has_second_clock;
    for (EventKind kind = 0; kind < OTHER_EVENT; kind++)
        reader->metrics[kind] =
            occurs[kind] && kinds[kind].metric ? add_metrics(reader, kind) : (Metrics){NONE, NONE};
    note_unread_events(reader, tallies);
    free(tallies);
}

static void add_sample(Reader *reader, Traces *traces, EventKind kind, const Object *event)
{
    Import *import = reader->import;
    Chunk *chunk = &reader->chunk;
    const Slot *slots = event->slots;
    if (chunk->is_cut_short && chunk_constant(chunk, &slots[FIELD_STACK_TRACE]) == NONE)
        return;
    const TraceId trace = traces_get(traces, &slots[FIELD_STACK_TRACE]);
    traces_label(traces, event);

    const FieldName amount = kinds[kind].amount;
    const double ticks = (double)(int64_t)slots[FIELD_START_TIME].number - chunk->start_ticks;
    Sample sample = {
        .start = chunk->start_nanoseconds + ticks * chunk->nanoseconds_per_tick,
        .amount = amount != OTHER_FIELD ? (double)(int64_t)slots[amount].number : 1,
        .counter = NO_COUNTER,
    };
    if (kind == EXECUTION && jfr_is_of_second_clock(&reader->settings, chunk, event))
        kind = WALL_CLOCK;
    const Metrics metrics = reader->metrics[kind];
    sample.metric = (uint8_t)metrics.amount;
    if (metrics.time != NONE) {
        /* The JDK adapts its CPU-time sampler to a rate, so each sample states its own period. */
        const double interval =
            kind == CPU_TIME
                ? (double)(int64_t)slots[FIELD_SAMPLING_PERIOD].number * chunk->nanoseconds_per_tick
                : interval_of(reader, kind);
        sample.duration = sample.amount * interval;
        /* One event may stand for many samples of a thread that slept through them all. */
        sample.measured = sample.amount != 1;
        if (sample.measured)
            import_sample_traced(import, trace, sample);
        else
            sample.counter = sample.metric;
        sample.metric = (uint8_t)metrics.time;
        sample.amount = sample.duration;
    }
    import_sample_traced(import, trace, sample);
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
        if (kind != OTHER_EVENT && reader->metrics[kind].amount != NONE &&
            read_event(reader, kind, &body, &event))
            add_sample(reader, &traces, kind, &event);
    }
    traces_free(&traces);
}

/* The chunks of the JDK and of async-profiler overlap, so their durations do not add up. */
static void note_times(Reader *reader)
{
    const Chunk *chunk = &reader->chunk;
    reader->start = fmin(reader->start, chunk->start_nanoseconds);
    reader->end = fmax(reader->end, chunk->start_nanoseconds + chunk->duration_nanoseconds);
    Recording *recording = &reader->import->recording;
    recording->date = reader->start / NANOSECONDS_PER_SECOND;
    recording->duration = reader->end - reader->start;
    if (reader->metrics[EXECUTION].time != NONE)
        recording->interval = interval_of(reader, EXECUTION);
    else if (recording->interval == 0 && reader->metrics[WALL_CLOCK].time != NONE)
        recording->interval = interval_of(reader, WALL_CLOCK);
}

static void read_jfr(Import *import)
{
    Reader reader = {.import = import, .start = INFINITY, .end = -INFINITY};
    while (chunk_read(&reader.chunk, import)) {
        for (EventKind kind = 0; kind < OTHER_EVENT; kind++)
            reader.types[kind] = schema_find(&reader.chunk.schema, kinds[kind].type);
        survey_events(&reader);
        add_samples(&reader);
        note_times(&reader);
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
