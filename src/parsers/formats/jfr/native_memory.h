/* The metric `native_leaked`: what async-profiler saw allocated with malloc, and never saw freed.
 */
#ifndef PARSERS_FORMATS_JFR_NATIVE_MEMORY_H
#define PARSERS_FORMATS_JFR_NATIVE_MEMORY_H

#include "parsers/core/import.h"

/* A block that was allocated, or with a size of 0, freed. */
typedef struct {
    uint64_t address;
    int64_t ticks; /* Nanoseconds since 1970 are too coarse in a double to order the calls. */
    double time, size;
    TraceId trace;
    LabelSetId labels;
} NativeCall;

/* Each thread writes its own buffer, so the calls come out of order. Starts zeroed. */
typedef ARRAY(NativeCall) NativeCalls;

/* Adds the metric if the recording has frees at all, and frees the calls. */
void native_memory_finish(NativeCalls *calls, Import *import);

#endif
