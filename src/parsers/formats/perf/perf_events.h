/* What perf's samples mean, whether they are read from perf.data or from `perf script`: which
 * metrics their events become, and how their threads are named and labelled. */
#ifndef PARSERS_FORMATS_PERF_PERF_EVENTS_H
#define PARSERS_FORMATS_PERF_PERF_EVENTS_H

#include "parsers/core/import.h"

typedef uint32_t PerfEventId;

/* Starts zeroed, but for `import`. */
typedef struct {
    Import *import;
    Dict names;
    ARRAY(struct PerfEvent) all;
    uint32_t sampled_count; /* Of the events that have had a sample. */
    uint32_t metric_count;
    PerfEventId first_sampled, preferred;
} PerfEvents;

typedef struct {
    StackId stack;
    TraceId trace; /* Of that stack, or NO_TRACE. */
} TracedStack;

/* What one sample adds. */
typedef struct {
    PerfEventId event;
    bool has_period, has_time;
    double period;
    double time; /* Nanoseconds. */
} PerfCost;

/* Finds or adds an event by perf's name for it. It gets metrics only with its first sample. */
PerfEventId perf_event(PerfEvents *events, Text name);
/* Adds a sample under import->labels. Its event has a metric for the periods and one for the
 * number of samples. The profile opens on the largest event that is time or cycles, and failing
 * that on the one with the most samples. */
void perf_add(PerfEvents *events, TracedStack place, const PerfCost *cost);
void perf_events_free(PerfEvents *events);

/* Where a sample was taken. Numbers are in decimal, and whatever is unknown is empty. */
typedef struct {
    Text command;
    Text thread; /* The thread's id, or PID/TID. */
    Text process, cpu;
} PerfTask;

/* Names the thread "COMMAND THREAD", and sets the labels `command`, `process` and `cpu`. Returns
 * import->labels, which is worth keeping for the task's next sample. */
LabelSetId perf_label(Import *import, const PerfTask *task);

#endif
