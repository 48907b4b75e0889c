/* The V8 CPU profiles inside a trace, which arrive whole or in chunks. */
#ifndef PARSERS_FORMATS_TRACE_TRACE_CPU_H
#define PARSERS_FORMATS_TRACE_TRACE_CPU_H

#include "parsers/formats/javascript/v8_cpu.h"
#include "parsers/formats/trace/trace_record.h"

typedef struct {
    V8Cpu cpu;
    uint32_t track;
    bool is_shown; /* Set by trace_cpu_choose(). */
} TraceCpuProfile;

/* Starts zeroed, but for `scripts`. */
typedef struct {
    Scripts *scripts;
    Dict keys;
    ARRAY(TraceCpuProfile) all;
} TraceCpuProfiles;

/* Reads an event for which trace_record_has_cpu_profile() holds, and which is on this track. */
void trace_cpu_add(Import *import, TraceCpuProfiles *profiles, const TraceRecord *event,
                   uint32_t track);
/* Once all are read, chooses those that have samples, and only one where several profilers watched
 * a thread at the same time. */
void trace_cpu_choose(Import *import, TraceCpuProfiles *profiles);
void trace_cpu_free(TraceCpuProfiles *profiles);

#endif
