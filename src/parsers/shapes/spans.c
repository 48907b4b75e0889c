#include "parsers/shapes/spans.h"

#include "base/sort.h"

/* Tracers round starts and lengths separately, to microseconds at worst. */
#define ROUNDING (2 * NANOSECONDS_PER_MICROSECOND)

void spans_add(Spans *spans, double start, double end, FunctionId function)
{
    if (spans->all.count) {
        const Span *last = &ARRAY_LAST(&spans->all);
        spans->children_first +=
            (start <= last->start && end >= last->end) - (start >= last->start && end <= last->end);
    }
    ARRAY_PUSH(&spans->all, (Span){start, end, function, (int32_t)spans->all.count});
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
        if (edge->function != NONE) {
            ARRAY_PUSH(&begun, (Begun){added, edge->name});
            ARRAY_PUSH(&spans->all, (Span){edge->time, last, edge->function, (int32_t)added});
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
} Level;

typedef struct {
    Import *import;
    MetricId metric;
    ARRAY(Level) levels;
    double now;
} Sweep;

/* Gives the time until then to the innermost span, if there is one. */
static void advance(Sweep *sweep, double time)
{
    const double length = time - sweep->now;
    if (sweep->levels.count && length > 0)
        import_sample(sweep->import, ARRAY_LAST(&sweep->levels).stack,
                      (Sample){.start = sweep->now,
                               .duration = length,
                               .amount = length,
                               .metric = (uint8_t)sweep->metric,
                               .counter = NO_COUNTER,
                               .measured = true});
    sweep->now = time;
}

static void leave(Sweep *sweep, double time)
{
    advance(sweep, time);
    sweep->levels.count--;
}

/* A span that outlasts the one it starts in is either its child, cut to fit, or its successor,
 * which cuts that one short: whichever moves less time. */
static void enter(Sweep *sweep, Span span, SpanFaults *faults)
{
    while (sweep->levels.count && span.end > ARRAY_LAST(&sweep->levels).end) {
        const double outer_end = ARRAY_LAST(&sweep->levels).end;
        const double inside = outer_end - span.start, outside = span.end - outer_end;
        faults->overlapping += MIN(inside, outside) > ROUNDING;
        if (inside > outside)
            span.end = outer_end;
        else
            leave(sweep, MIN(outer_end, span.start));
    }
    advance(sweep, span.start);
    const StackId parent = sweep->levels.count ? ARRAY_LAST(&sweep->levels).stack : ROOT;
    ARRAY_PUSH(&sweep->levels,
               (Level){span.end, import_call(sweep->import, parent, span.function)});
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

void spans_import(Import *import, Spans *spans, MetricId metric, SpanFaults *faults)
{
    if (spans->children_first > 0)
        put_parents_first(spans);
    if (spans->edges.count)
        pair_edges(spans, faults);
    ARRAY_SORT_NEARLY_SORTED(&spans->all, compare_spans);
    Sweep sweep = {.import = import, .metric = metric};
    for (size_t i = 0; i < spans->all.count; i++) {
        if (!input_poll_at(import->input, i))
            break;
        if (spans->all.at[i].end > spans->all.at[i].start)
            enter(&sweep, spans->all.at[i], faults);
    }
    while (sweep.levels.count)
        leave(&sweep, ARRAY_LAST(&sweep.levels).end);
    ARRAY_FREE(&sweep.levels);
}

void spans_free(Spans *spans)
{
    ARRAY_FREE(&spans->all);
    ARRAY_FREE(&spans->edges);
}
