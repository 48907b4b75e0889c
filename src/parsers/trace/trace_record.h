/* One event of a trace, as it is written. */
#ifndef PARSERS_TRACE_TRACE_RECORD_H
#define PARSERS_TRACE_TRACE_RECORD_H

#include "base/dict.h"
#include "parsers/core/relay.h"

/* A number as itself, or any other label as -1 minus its place in the scanner's `labels`. */
typedef int64_t TraceId;

typedef struct {
    char phase;
    bool is_summary;
    TraceId pid, tid, id;
    double time, duration; /* Microseconds; NaN when absent. */
} TraceFigures;

typedef struct {
    TraceFigures is;
    Text name, category;
    Text detail, given_name, data; /* From `args`. */
    Text frame;                    /* A sample's leaf in `stackFrames`. */
} TraceRecord;

/* Walks one array of events or samples. Starts zeroed, and lasts for the file. */
typedef struct {
    _Alignas(CACHE_LINE) Dict labels;
    bool checks_times; /* Timed events are wanted, so theirs must be sound. */
    bool ended_inside_event;
} TraceScanner;

/* Keys come in any order, so an event's texts are copied into its record until it is whole. */
Produce trace_record_produce;
TraceRecord trace_record_unpack(Text record);

/* True when `data` holds a CPU profile, or a part of one. */
bool trace_record_has_cpu_profile(const TraceRecord *event);
/* True for what counts as time on a thread. */
bool trace_record_is_timed(const TraceRecord *event);
void trace_append_id(const TraceScanner *scanner, TraceId id, Buffer *into);

#endif
