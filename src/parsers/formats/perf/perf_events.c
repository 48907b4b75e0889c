#include "parsers/formats/perf/perf_events.h"

typedef struct PerfEvent {
    MetricId count, period; /* Each is NONE until a sample needs it. */
    bool has_no_count;      /* There were too many events for each to have two metrics. */
    bool measures_time;     /* In nanoseconds or in cycles. */
    double size;            /* The sum of its periods if it measures time, or else its samples. */
} Event;

/* Events are named like `cycles:u`, `cpu-clock/freq=99/` and `cpu_core/cycles/`. */
static Unit unit_of(Text event)
{
    Text terms = text_take_until(&event, ':');
    while (terms.length) {
        Text term = text_take_until(&terms, '/');
        term = text_take_until(&term, ',');
        if (text_is(term, "cpu-clock") || text_is(term, "task-clock"))
            return UNIT_NANOSECONDS;
        if (text_is(term, "cycles") || text_ends(term, "-cycles") || text_is(term, "cpu_cycles"))
            return UNIT_CYCLES;
    }
    return UNIT_COUNT;
}

PerfEventId perf_event(PerfEvents *events, Text name)
{
    const PerfEventId id = dict_intern(&events->names, name);
    if (id == events->all.count)
        ARRAY_PUSH(
            &events->all,
            (Event){.count = NONE, .period = NONE, .measures_time = unit_of(name) != UNIT_COUNT});
    return id;
}

static Text count_name(Buffer *into, const PerfEvents *events, PerfEventId id)
{
    buffer_set(into, dict_text(&events->names, id));
    buffer_append(into, text_of(" samples"));
    return buffer_text(into);
}

/* When no metric is free, a count gives way, since its event has its periods too. */
static MetricId add_metric(PerfEvents *events, Text name, Unit unit, MetricKind kind)
{
    for (size_t i = events->all.count; events->metric_count == METRIC_LIMIT && i--;) {
        Event *event = &events->all.at[i];
        if (event->period != NONE && event->count != NONE) {
            const MetricId metric = event->count;
            event->count = NONE;
            event->has_no_count = true;
            import_reuse_counter(events->import, metric, name, unit, kind);
            return metric;
        }
    }
    events->metric_count++;
    return import_metric_of_kind(events->import, name, unit, kind);
}

/* The first event's count is plain `samples` until a second event turns up. */
static MetricId add_count(PerfEvents *events, PerfEventId id)
{
    Import *import = events->import;
    if (++events->sampled_count == 1) {
        events->first_sampled = events->preferred = id;
        return add_metric(events, text_of("samples"), UNIT_COUNT, METRIC_SAMPLES);
    }
    Buffer name = {0};
    if (events->sampled_count == 2)
        import_rename_metric(import, events->all.at[events->first_sampled].count,
                             count_name(&name, events, events->first_sampled));
    const MetricId count =
        add_metric(events, count_name(&name, events, id), UNIT_COUNT, METRIC_SAMPLES);
    ARRAY_FREE(&name);
    return count;
}

static bool outranks(const Event *a, const Event *b)
{
    return a->measures_time != b->measures_time ? a->measures_time : a->size > b->size;
}

/* Counts the sample towards the choice of the default metric, and returns what it is to add. */
static Sample note_sample(PerfEvents *events, const PerfCost *cost)
{
    Import *import = events->import;
    Event *event = &events->all.at[cost->event];
    if (event->period == NONE && cost->has_period) {
        const Text name = dict_text(&events->names, cost->event);
        event->period = add_metric(events, name, unit_of(name), METRIC_COST);
    }
    event->has_no_count |= event->count == NONE && events->metric_count == METRIC_LIMIT;
    if (event->count == NONE && !(event->has_no_count && cost->has_period))
        event->count = add_count(events, cost->event);

    const Sample sample = {
        .start = cost->time,
        .amount = cost->has_period ? cost->period : 1,
        .metric = (uint8_t)(cost->has_period ? event->period : event->count),
        .counter = cost->has_period && event->count != NONE ? (uint8_t)event->count : NO_COUNTER};
    event->size += event->measures_time ? sample.amount : 1;
    if (cost->event == events->preferred || outranks(event, &events->all.at[events->preferred])) {
        events->preferred = cost->event;
        import_prefer_metric(import, sample.metric);
    }
    return sample;
}

static void add_untimed(Import *import, TracedStack place, MetricId metric, double value)
{
    if (place.trace != NO_TRACE)
        import_add_traced(import, place.trace, metric, value);
    else
        import_add(import, place.stack, metric, value);
}

void perf_add(PerfEvents *events, TracedStack place, const PerfCost *cost)
{
    const Sample sample = note_sample(events, cost);
    if (cost->has_time) {
        import_any_sample(events->import, place.stack, place.trace, sample);
        return;
    }
    add_untimed(events->import, place, sample.metric, sample.amount);
    if (sample.counter != NO_COUNTER)
        add_untimed(events->import, place, sample.counter, 1);
}

void perf_events_free(PerfEvents *events)
{
    dict_free(&events->names);
    ARRAY_FREE(&events->all);
}

LabelSetId perf_label(Import *import, const PerfTask *task)
{
    Buffer thread = {0};
    buffer_set(&thread, task->command);
    if (task->command.length && task->thread.length)
        ARRAY_PUSH(&thread, ' ');
    buffer_append(&thread, task->thread);
    import_thread(import, buffer_text(&thread));
    ARRAY_FREE(&thread);
    import_label(import, text_of("command"), task->command);
    import_label(import, text_of("process"), task->process);
    return import_label(import, text_of("cpu"), task->cpu);
}
