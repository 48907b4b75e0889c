/* One event of a trace, as it is written. */
#ifndef PARSERS_FORMATS_TRACE_TRACE_RECORD_H
#define PARSERS_FORMATS_TRACE_TRACE_RECORD_H

#include "base/dict.h"
#include "parsers/core/relay.h"

/* A number as itself, or any other label as -1 minus its place in the scanner's `labels`. */
typedef int64_t TraceNumber;

typedef enum {
    TRACE_NAME,
    TRACE_CATEGORY,
    /* From `args`. */
    TRACE_DETAIL, /* Demangled. */
    TRACE_FILE,   /* The function's, in a trace that was made from samples. */
    TRACE_GIVEN_NAME,
    TRACE_DATA,
    TRACE_FRAME, /* A sample's leaf in `stackFrames`. */
    TRACE_TEXTS,
} TraceText;

/* Its texts follow it. */
typedef struct {
    uint32_t size; /* With them. */
    char phase;
    bool is_summary;   /* It repeats time that other events have. */
    bool is_sampled;   /* It was made from samples, so it is not one call. */
    bool names_a_file; /* Its detail is a path. */
    uint32_t line;     /* The one being executed in TRACE_FILE; 0 when unknown. */
    TraceNumber pid, tid, id;
    double time, duration; /* Microseconds; NaN when absent. */
    struct {
        uint32_t offset, length;
    } texts[TRACE_TEXTS];
} TraceRecord;

/* Walks one array of events or samples. Starts zeroed, and lasts for the file. */
typedef struct {
    _Alignas(CACHE_LINE) Dict labels;
    Buffer symbol;
    bool checks_times; /* Timed events are wanted, so theirs must be sound. */
    bool is_done, ended_inside_event;
} TraceScanner;

/* Keys come in any order, so an event's texts are copied into its record until it is whole. */
Produce trace_record_produce;

/* True when `data` holds a CPU profile, or a part of one. */
bool trace_record_has_cpu_profile(const TraceRecord *event);
void trace_append_id(const TraceScanner *scanner, TraceNumber id, Buffer *into);

static inline Text trace_text(const TraceRecord *event, TraceText kind)
{
    return (Text){(const char *)event + event->texts[kind].offset, event->texts[kind].length};
}

/* True for what counts as time on a thread. Perfetto gives an event that had not ended the length
 * -1. Asynchronous events are not time on a thread, but clang 19 writes its headers so. */
static inline bool trace_record_is_timed(const TraceRecord *event)
{
    if (event->is_summary)
        return false;
    if (event->phase == 'X')
        return !isnan(event->duration) && event->duration != -1;
    return event->phase == 'B' || event->phase == 'E' ||
           ((event->phase == 'b' || event->phase == 'e') &&
            text_is(trace_text(event, TRACE_CATEGORY), "Source"));
}

#endif
