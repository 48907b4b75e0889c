#include "parsers/shapes/spans.h"

#include "base/sort.h"

/* Tracers round starts and lengths separately, to microseconds at worst. */
#define ROUNDING (2 * NANOSECONDS_PER_MICROSECOND)

void spans_add(Spans *spans, double start, double end, SpanFrame frame)
{
    if (spans->all.count) {
        const Span *last = &ARRAY_LAST(&spans->all);
        spans->children_first +=
            (start <= last->start && end >= last->end) - (start >= last->start && end <= last->end);
    }
    ARRAY_PUSH(&spans->all, (Span){start, end, frame, (int32_t)spans->all.count});
}

static int compare_edges(const void *left, const void *right, void *edges)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const SpanEdge *edge = edges;
    return edge[a].time != edge[b].time ? ORDER(edge[a].time, edge[b].time) : ORDER(a, b);
}

/* A span that has begun. */
typedef struct {
    uint32_t span;
    StringId name;
} Begun;

typedef ARRAY(Begun) Beginnings;

/* An end closes the latest span, unless it names one a little further out. Those in between then
 * end with it, except for a successor that began at that very time and was written first. */
static void end_span(Spans *spans, Beginnings *begun, const SpanEdge *edge, SpanFaults *faults)
{
    enum { REACH = 16 };
    size_t match = begun->count - 1;
    for (size_t i = begun->count; edge->name && i-- && begun->count - i <= REACH;) {
        if (begun->at[i].name == edge->name) {
            match = i;
            break;
        }
    }
    size_t kept = match;
    for (size_t i = match; i < begun->count; i++) {
        Span *span = &spans->all.at[begun->at[i].span];
        if (i > match && span->start == edge->time) {
            begun->at[kept++] = begun->at[i];
        } else {
            span->end = edge->time;
            faults->unended += i > match;
        }
    }
    begun->count = kept;
}

/* A span that never ends lasts until the thread's last event. */
static void pair_edges(Spans *spans, SpanFaults *faults)
{
    IdArray order = {0};
    for (uint32_t i = 0; i < spans->edges.count; i++)
        ARRAY_PUSH(&order, i);
    ARRAY_SORT(&order, compare_edges, spans->edges.at);
    double last = order.count ? spans->edges.at[ARRAY_LAST(&order)].time : 0;
    ARRAY_EACH (span, &spans->all)
        last = MAX(last, span->end);

    Beginnings begun = {0};
    ARRAY_EACH (index, &order) {
        const SpanEdge *edge = &spans->edges.at[*index];
        const uint32_t added = (uint32_t)spans->all.count;
        if (edge->frame.function != NONE) {
            ARRAY_PUSH(&begun, (Begun){added, edge->name});
            ARRAY_PUSH(&spans->all, (Span){edge->time, last, edge->frame, (int32_t)added});
        } else if (begun.count) {
            end_span(spans, &begun, edge, faults);
        } else {
            faults->unbegun++;
        }
    }
    faults->unended += begun.count;
    ARRAY_FREE(&begun);
    ARRAY_FREE(&order);
}

static inline int compare_spans(const void *left, const void *right, void *context)
{
    (void)context;
    const Span *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->end != b->end ? ORDER(b->end, a->end) : ORDER(a->order, b->order);
}

typedef struct {
    double end;
    StackId stack;
    LocationId location; /* Only if the thread has lines. */
    TraceId trace;       /* NO_TRACE until it is needed. */
    bool is_firm;
    bool is_uncounted; /* It is a call, and none of its samples has said so yet. */
} Level;

typedef struct {
    Import *import;
    MetricId time, calls;
    bool has_lines;
    ARRAY(Level) levels;
    IdArray locations;
    double now;
} Sweep;

static TraceId innermost_trace(Sweep *sweep)
{
    Level *level = &ARRAY_LAST(&sweep->levels);
    if (level->trace == NO_TRACE && sweep->has_lines && sweep->levels.count <= LINES_DEPTH_LIMIT) {
        sweep->locations.count = 0;
        for (size_t i = sweep->levels.count; i--;)
            ARRAY_PUSH(&sweep->locations, sweep->levels.at[i].location);
        level->trace =
            import_trace(sweep->import, (IdSlice){sweep->locations.at, sweep->locations.count});
    }
    return level->trace;
}

/* Gives the innermost span some time from now on. Its first sample also counts it. */
static void add_self_time(Sweep *sweep, double length)
{
    Level *level = &ARRAY_LAST(&sweep->levels);
    import_any_sample(
        sweep->import, level->stack, innermost_trace(sweep),
        (Sample){.start = sweep->now,
                 .duration = length,
                 .amount = length,
                 .metric = (uint8_t)sweep->time,
                 .counter = (uint8_t)(level->is_uncounted ? sweep->calls : NO_COUNTER),
                 .measured = true});
    level->is_uncounted = false;
}

static void advance(Sweep *sweep, double time)
{
    if (sweep->levels.count && time > sweep->now)
        add_self_time(sweep, time - sweep->now);
    sweep->now = time;
}

static void leave(Sweep *sweep, double time)
{
    advance(sweep, time);
    if (ARRAY_LAST(&sweep->levels).is_uncounted)
        add_self_time(sweep, 0);
    sweep->levels.count--;
}

/* A span that outlasts the one it starts in is either its child, cut to fit, or its successor,
 * which cuts that one short: whichever spares a firm span, or else moves less time. */
static void make_room(Sweep *sweep, Span *span, SpanFaults *faults)
{
    while (sweep->levels.count && span->end > ARRAY_LAST(&sweep->levels).end) {
        const Level *outer = &ARRAY_LAST(&sweep->levels);
        const double inside = outer->end - span->start, outside = span->end - outer->end;
        const bool is_one_firm = outer->is_firm != span->frame.is_firm;
        faults->overlapping += !is_one_firm && MIN(inside, outside) > ROUNDING;
        if (is_one_firm && inside > ROUNDING ? outer->is_firm : inside > outside)
            span->end = outer->end;
        else
            leave(sweep, MIN(outer->end, span->start));
    }
}

static void enter(Sweep *sweep, Span span, SpanFaults *faults)
{
    make_room(sweep, &span, faults);
    advance(sweep, span.start);
    const StackId parent = sweep->levels.count ? ARRAY_LAST(&sweep->levels).stack : ROOT;
    Level level = {
        .end = span.end,
        .stack = import_call(sweep->import, parent, span.frame.function),
        .is_firm = span.frame.is_firm,
        .is_uncounted = span.frame.is_call,
    };
    if (sweep->has_lines)
        level.location = import_location(
            sweep->import, (Location){.function = span.frame.function, .line = span.frame.line});
    ARRAY_PUSH(&sweep->levels, level);
}

static Sweep start_sweep(Import *import, const Spans *spans)
{
    Sweep sweep = {.import = import,
                   .time = import_metric(import, text_of("time"), UNIT_NANOSECONDS)};
    bool has_calls = false;
    ARRAY_EACH (span, &spans->all) {
        has_calls |= span->frame.is_call;
        sweep.has_lines |= span->frame.line != 0;
    }
    if (has_calls)
        sweep.calls = import_metric_of_kind(import, text_of("calls"), UNIT_COUNT, METRIC_OWN_COUNT);
    return sweep;
}

/* For spans that were written as they ended. Going backwards, each is held until the spans inside
 * it have been placed, which leaves the sort next to nothing to do. */
static void put_parents_first(Spans *spans)
{
    ARRAY(Span) held = {0};
    Span *place = spans->all.at + spans->all.count;
    for (size_t i = spans->all.count; i--;) {
        Span span = spans->all.at[i];
        span.order = -span.order;
        while (held.count && ARRAY_LAST(&held).start > span.start)
            *--place = ARRAY_POP(&held);
        ARRAY_PUSH(&held, span);
    }
    while (held.count)
        *--place = ARRAY_POP(&held);
    ARRAY_FREE(&held);
}

void spans_import(Import *import, Spans *spans, SpanFaults *faults)
{
    if (spans->children_first > 0)
        put_parents_first(spans);
    if (spans->edges.count)
        pair_edges(spans, faults);
    ARRAY_SORT_NEARLY_SORTED(&spans->all, compare_spans);
    Sweep sweep = start_sweep(import, spans);
    for (size_t i = 0; i < spans->all.count; i++) {
        if (!input_poll_at(import->input, i))
            break;
        if (spans->all.at[i].end > spans->all.at[i].start ||
            (spans->all.at[i].end == spans->all.at[i].start && spans->all.at[i].frame.is_call))
            enter(&sweep, spans->all.at[i], faults);
    }
    while (sweep.levels.count)
        leave(&sweep, ARRAY_LAST(&sweep.levels).end);
    ARRAY_FREE(&sweep.levels);
    ARRAY_FREE(&sweep.locations);
}

void spans_free(Spans *spans)
{
    ARRAY_FREE(&spans->all);
    ARRAY_FREE(&spans->edges);
}
