/* The Trace Event format. A trace is shown by its timed events, or by the V8 CPU profiles that a
 * browser put inside it. */
#ifndef PARSERS_FORMATS_TRACE_TRACE_H
#define PARSERS_FORMATS_TRACE_TRACE_H

#include "parsers/core/import.h"

#define CHROME_TIMELINE_ID "chrome-timeline"
/* DevTools saves its metadata first, and that may hold more source maps than detection reads. */
#define TRACE_MARKS                                                    \
    "traceEvents", "ph ts", "ph pid", "metadata.enhancedTraceVersion", \
        "metadata.source metadata.sourceMaps", "metadata.source metadata.resources"

typedef enum {
    TRACE_EVENTS = 1,
    TRACE_CPU_PROFILES = 2,
} TraceContent;

/* Imports what is wanted. If both are, CPU profiles win where there are any, and the format
 * becomes CHROME_TIMELINE_ID. */
void trace_read(Import *import, TraceContent wanted);

#endif
