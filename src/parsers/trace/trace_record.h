/* One event of a trace, as it is written. */
#ifndef PARSERS_TRACE_TRACE_RECORD_H
#define PARSERS_TRACE_TRACE_RECORD_H

#include "base/dict.h"
#include "parsers/input/cursor.h"

/* A number as itself, or any other label as -1 minus its place in the record's `labels`. */
typedef int64_t TraceId;

/* Keys come in any order, so an event's texts are copied until it is whole. Starts zeroed. */
typedef struct {
    char phase;
    TraceId pid, tid, id;
    Dict labels;
    Buffer name, category;
    double time, duration, thread_duration; /* Microseconds; NaN when absent. */
    Buffer detail, given_name, data;        /* From `args`. */
    Buffer frame;                           /* A sample's leaf in `stackFrames`. */
    bool is_summary;
} TraceRecord;

/* Replaces the record with the next value. */
void trace_record_read(Cursor *json, TraceRecord *event);
/* True when `data` holds a CPU profile, or a part of one. */
bool trace_record_has_cpu_profile(const TraceRecord *event);
void trace_record_append_id(const TraceRecord *event, TraceId id, Buffer *into);
void trace_record_free(TraceRecord *event);

#endif
