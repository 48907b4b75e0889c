/* One thread's V8 CPU profile, which is a file of its own or arrives in chunks inside a trace. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_V8_CPU_H
#define PARSERS_FORMATS_JAVASCRIPT_V8_CPU_H

#include "parsers/formats/javascript/v8_nodes.h"

/* Who asked for a profile in a trace. Of several that watch one thread, the highest is shown. */
typedef enum { V8_SOURCE_OTHER, V8_SOURCE_INSPECTOR, V8_SOURCE_INTERNAL } V8Source;

/* Starts zeroed, but for `nodes.scripts`. Times are microseconds. */
typedef struct {
    V8Nodes nodes;
    Numbers samples; /* Node ids. */
    Numbers deltas;  /* Each comes before its sample. */
    Numbers timestamps;
    Numbers lines; /* In a trace, the line of each sample; 0 when unknown. */
    double start, end;
    V8Source source;
    bool is_old_layout; /* Then `start` and `end` are seconds. */
} V8Cpu;

/* Reads an object that holds the profile, or some more of it. */
void v8_cpu_read(Import *import, V8Cpu *cpu);
/* The time from the start to the latest sample that has been read. */
double v8_cpu_length(const V8Cpu *cpu);
/* Adds the whole profile to the current thread. */
void v8_cpu_import(Import *import, V8Cpu *cpu);
void v8_cpu_free(V8Cpu *cpu);

#endif
