/* Java Flight Recorder, as the JDK and async-profiler write it. This file turns each chunk's
 * events into samples; chunk.c, schema.c and wire.c decode them. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/jfr/kinds.h"
#include "parsers/formats/jfr/native_memory.h"
#include "parsers/formats/jfr/settings.h"
#include "parsers/formats/jfr/traces.h"
#include "parsers/formats/jfr/waits.h"

#include <math.h>

/* Where one kind of event is counted. Either is NONE for nowhere. */
typedef struct {
    MetricId amount, time;
} Metrics;

typedef struct {
    Import *import;
    JfrSettings settings;
    double start, end; /* Of all the chunks, in nanoseconds since 1970. */
    double sampled_bytes, allocation_samples;
    JfrWaits waits;
    NativeCalls native_calls;
    IntMap thread_of_name;
    IntMap trace_of_collection; /* By its id, which its pauses have too. */

    /* Of the current chunk. */
    Chunk chunk;
    Traces traces;
    TypeIndex types[OTHER_EVENT];
    bool is_read[OTHER_EVENT + 1];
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
    return chunk_check(&reader->chunk, body, event_meanings[kind].type);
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
    else if (kind == COLLECTION)
        *intmap_slot(&reader->trace_of_collection, event->slots[FIELD_GC_ID].number) =
            traces_of_collection(&reader->traces, event);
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
        if (!reader->is_read[kind_of(reader, type->id)])
            import_unread_events(reader->import, type->name, tallies[i].count);
    }
}

static bool is_of_wall_clock(const Reader *reader, EventKind kind)
{
    return kind == WALL_CLOCK || (kind == EXECUTION && reader->settings.trigger == TRIGGER_WALL);
}

/* Nanoseconds for each sample of a kind; 0 when that is unknown, or is not a matter of time. */
static double interval_of(const Reader *reader, EventKind kind)
{
    const JfrSettings *settings = &reader->settings;
    if (is_of_wall_clock(reader, kind))
        return settings->wall_interval;
    return kind == EXECUTION ? settings->cpu_interval : 0;
}

static Metrics add_metrics(const Reader *reader, EventKind kind)
{
    Import *import = reader->import;
    const Text name = text_of(event_meanings[kind].metric);
    Metrics metrics = {.time = NONE};
    const char *sampled = event_meanings[is_of_wall_clock(reader, kind) ? WALL_CLOCK : kind].clock;
    if (kind == CPU_TIME || interval_of(reader, kind) > 0) {
        const Text clock = text_of(sampled);
        /* Time that began only in a later chunk would pass for that of the whole recording. */
        if (import_has_metric(import, clock) || !import_has_metric(import, name))
            metrics.time = import_metric(import, clock, UNIT_NANOSECONDS);
    }
    metrics.amount =
        event_meanings[kind].clock
            ? import_metric_of_kind(import, name, event_meanings[kind].unit, METRIC_SAMPLES)
            : import_metric(import, name, event_meanings[kind].unit);
    /* The variant keeps counts of different clocks apart when files are merged. */
    if (sampled && metrics.amount != NONE)
        import->profile->metrics[metrics.amount].variant = sampled;
    return metrics;
}

/* Reads the chunk's settings and facts, and gives metrics to each kind of sample that it has. */
static void survey_events(Reader *reader)
{
    const Schema *schema = &reader->chunk.schema;
    Tally *tallies = NEW(Tally, schema->types.count);
    bool *is_read = reader->is_read;
    memset(is_read, 0, sizeof reader->is_read);
    Wire events = reader->chunk.events, body;
    for (uint64_t type_id; chunk_next_event(&events, &type_id, &body);) {
        const TypeIndex type = intmap_get(&schema->type_of_id, type_id);
        if (type_id <= CONSTANTS_EVENT || type == NONE)
            continue;
        tallies[type] = (Tally){type, tallies[type].count + 1};
        const EventKind kind = kind_of(reader, type_id);
        is_read[kind] = kind != OTHER_EVENT;
        Object event;
        if (kind_is_fact(kind) && read_event(reader, kind, &body, &event))
            read_fact(reader, kind, &event);
    }
    /* Allocation samples cover the same bytes as the two events for buffers. */
    if (is_read[ALLOCATION])
        is_read[NEW_BUFFER] = is_read[OUTSIDE_BUFFER] = false;
    is_read[WALL_CLOCK] |= is_read[EXECUTION] && reader->settings.has_second_clock;
    for (EventKind kind = 0; kind < OTHER_EVENT; kind++)
        reader->metrics[kind] = is_read[kind] && event_meanings[kind].metric
                                    ? add_metrics(reader, kind)
                                    : (Metrics){NONE, NONE};
    note_unread_events(reader, tallies);
    free(tallies);
}

static void note_native_call(Reader *reader, const Object *event, TraceId trace)
{
    const Slot *slots = event->slots;
    ARRAY_PUSH(&reader->native_calls,
               (NativeCall){.address = slots[FIELD_ADDRESS].number,
                            .ticks = (int64_t)slots[FIELD_START_TIME].number,
                            .time = chunk_time(&reader->chunk, &slots[FIELD_START_TIME]),
                            .size = (double)slots[FIELD_SIZE].number,
                            .trace = trace,
                            .labels = reader->import->labels});
}

static void add_sample(Reader *reader, EventKind kind, const Object *event, TraceId trace)
{
    Import *import = reader->import;
    Chunk *chunk = &reader->chunk;
    const Slot *slots = event->slots;
    const FieldName amount = event_meanings[kind].amount;
    Sample sample = {
        .start = chunk_time(chunk, &slots[FIELD_START_TIME]),
        .amount = amount != OTHER_FIELD ? (double)(int64_t)slots[amount].number : 1,
        .counter = NO_COUNTER,
    };
    if (kind == ALLOCATION || kind == NEW_BUFFER) {
        reader->sampled_bytes += fmax(sample.amount, 0);
        reader->allocation_samples++;
    }
    if (kind == EXECUTION && jfr_is_of_second_clock(&reader->settings, chunk, event))
        kind = WALL_CLOCK;
    const Metrics metrics = reader->metrics[kind];
    sample.metric = (uint8_t)metrics.amount;
    if (metrics.time != NONE) {
        /* The JDK adapts its CPU-time sampler to a rate, so each sample states its own period. */
        const double interval = kind == CPU_TIME
                                    ? chunk_duration(chunk, &slots[FIELD_SAMPLING_PERIOD])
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
    if (is_of_wall_clock(reader, kind) &&
        text_is(chunk_text(chunk, &slots[FIELD_STATE]), "STATE_SLEEPING"))
        jfr_add_sampled_wait(&reader->waits, trace, sample.start, sample.duration);
}

static void add_wait(Reader *reader, const Object *event, TraceId trace, WaitReason reason)
{
    const Chunk *chunk = &reader->chunk;
    jfr_add_timed_wait(&reader->waits, trace, chunk_time(chunk, &event->slots[FIELD_START_TIME]),
                       chunk_duration(chunk, &event->slots[FIELD_DURATION]), reason);
}

/* A pause stops every thread, but counts once. A collection that has not ended has no event yet. */
static void add_pause(Reader *reader, const Object *event)
{
    const TraceId trace =
        intmap_get(&reader->trace_of_collection, event->slots[FIELD_GC_ID].number);
    reader->import->labels = NO_LABELS;
    import_thread(reader->import, text_of("GC"));
    add_wait(reader, event, trace != NONE ? trace : traces_of_collection(&reader->traces, event),
             WAIT_GC_PAUSE);
}

static void add_thread_event(Reader *reader, EventKind kind, const Object *event)
{
    const Slot *stack_trace = &event->slots[FIELD_STACK_TRACE];
    if (reader->chunk.is_cut_short && chunk_constant(&reader->chunk, stack_trace) == NONE)
        return;
    const TraceId trace = traces_get(&reader->traces, stack_trace);
    traces_label(&reader->traces, event);
    const EventMeaning *meaning = &event_meanings[kind];
    if (kind == NATIVE_ALLOCATION)
        note_native_call(reader, event, trace);
    if (meaning->metric) {
        add_sample(reader, kind, event, trace);
        return;
    }
    if (meaning->resource != OTHER_FIELD)
        traces_label_resource(&reader->traces, event, meaning->resource);
    add_wait(reader, event, trace, meaning->reason);
}

static void add_events(Reader *reader)
{
    Wire events = reader->chunk.events, body;
    for (uint64_t type_id, seen = 0; chunk_next_event(&events, &type_id, &body); seen++) {
        if (!input_poll_at(reader->import->input, seen))
            break;
        const EventKind kind = kind_of(reader, type_id);
        Object event;
        if (!reader->is_read[kind] || kind_is_fact(kind) ||
            !read_event(reader, kind, &body, &event))
            continue;
        if (kind == GC_PAUSE)
            add_pause(reader, &event);
        else if (kind == NATIVE_FREE)
            note_native_call(reader, &event, NO_TRACE);
        else
            add_thread_event(reader, kind, &event);
    }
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
    Reader reader = {.import = import, .waits.import = import, .start = INFINITY, .end = -INFINITY};
    while (chunk_read(&reader.chunk, import)) {
        for (EventKind kind = 0; kind < OTHER_EVENT; kind++)
            reader.types[kind] = schema_find(&reader.chunk.schema, event_meanings[kind].type);
        reader.traces = traces_start(&reader.chunk, &reader.thread_of_name);
        survey_events(&reader);
        add_events(&reader);
        note_times(&reader);
        traces_free(&reader.traces);
        chunk_free(&reader.chunk);
    }
    chunk_free(&reader.chunk);
    intmap_free(&reader.thread_of_name);
    intmap_free(&reader.trace_of_collection);
    import->recording.bytes_per_sample = share_of(reader.sampled_bytes, reader.allocation_samples);
    native_memory_finish(&reader.native_calls, import);
    jfr_waits_finish(&reader.waits);
}

const Format jfr_format = {
    .id = "jfr",
    .description = "Java Flight Recorder and async-profiler: execution, allocation and waiting",
    .probe_binary = probe,
    .read = read_jfr,
};
