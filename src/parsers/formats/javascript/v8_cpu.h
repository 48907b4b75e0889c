/* One thread's V8 CPU profile, which is a file of its own or arrives in chunks inside a trace. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_V8_CPU_H
#define PARSERS_FORMATS_JAVASCRIPT_V8_CPU_H

#include "parsers/formats/javascript/v8_nodes.h"

/* Starts zeroed. Times are microseconds. */
typedef struct {
    V8Nodes nodes;
    Numbers samples; /* Node ids. */
    Numbers deltas;  /* Each comes before its sample. */
    Numbers timestamps;
    double start, end;
    bool is_old_layout; /* Then `start` and `end` are seconds. */
} V8Cpu;

/* Reads an object that holds the profile, or some more of it. */
void v8_cpu_read(Import *import, V8Cpu *cpu);
/* Adds the whole profile to the current thread. */
void v8_cpu_import(Import *import, V8Cpu *cpu);
void v8_cpu_free(V8Cpu *cpu);

#endif
