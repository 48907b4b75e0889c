/* The timed spans of one thread, gathered in any order. They are nested by their intervals, and
 * each stretch of self time becomes a measured sample. Times are nanoseconds. */
#ifndef PARSERS_SHAPES_SPANS_H
#define PARSERS_SHAPES_SPANS_H

#include "parsers/core/import.h"

typedef struct {
    double start, end;
    FunctionId function;
    int32_t order; /* Of two with one interval, the lower is the parent. */
} Span;

/* The beginning or the end of a span. */
typedef struct {
    double time;
    FunctionId function; /* NONE for an end. */
    StringId name;       /* Pairs the two. An end may leave it empty. */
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

void spans_add(Spans *spans, double start, double end, FunctionId function);
/* Adds the spans to the current thread, and counts their faults. */
void spans_import(Import *import, Spans *spans, MetricId metric, SpanFaults *faults);
void spans_free(Spans *spans);

#endif
