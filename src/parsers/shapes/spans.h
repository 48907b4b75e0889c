/* The timed spans of one thread, gathered in any order. They are nested by their intervals, and
 * each stretch of self time becomes a measured sample. Times are nanoseconds. */
#ifndef PARSERS_SHAPES_SPANS_H
#define PARSERS_SHAPES_SPANS_H

#include "parsers/core/import.h"

/* What a span was spent in. */
typedef struct {
    FunctionId function;
    uint32_t line : 30;   /* The line being executed; 0 when unknown. */
    uint32_t is_call : 1; /* It was one call, and not a run of equal samples. */
    uint32_t is_firm : 1; /* Where it overlaps a span that is not firm, that one gives way. */
} SpanFrame;

#define SPAN_LINE_MASK ((1U << 30) - 1)

typedef struct {
    double start, end;
    SpanFrame frame;
    int32_t order; /* Of two with one interval, the lower is the parent. */
} Span;

/* The beginning or the end of a span. */
typedef struct {
    double time;
    SpanFrame frame; /* Its function is NONE for an end. */
    StringId name;   /* Pairs the two. An end may leave it empty. */
} SpanEdge;

/* Starts zeroed. */
typedef struct {
    ARRAY(Span) all;
    ARRAY(SpanEdge) edges;
    int64_t children_first; /* How much more often a span enclosed the one before it than not. */
} Spans;

/* What did not fit a tree. */
typedef struct {
    size_t unended, unbegun, overlapping;
} SpanFaults;

void spans_add(Spans *spans, double start, double end, SpanFrame frame);
/* Adds the spans to the current thread's `time` and `calls`, and counts their faults. */
void spans_import(Import *import, Spans *spans, SpanFaults *faults);
void spans_free(Spans *spans);

#endif
