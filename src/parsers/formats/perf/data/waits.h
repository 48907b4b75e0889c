/* The metric `wait`: how long threads were off the CPU, why, and in which stack. */
#ifndef PARSERS_FORMATS_PERF_DATA_WAITS_H
#define PARSERS_FORMATS_PERF_DATA_WAITS_H

#include "parsers/formats/perf/data/sample.h"
#include "parsers/formats/perf/data/tasks.h"

/* Where the recording says when a wait begins and ends. Only the best is used, or it would count
 * twice. */
typedef enum {
    WAITS_UNKNOWN,
    WAITS_FROM_TRACEPOINT, /* sched:sched_switch shows who runs next only if it sees every task. */
    WAITS_FROM_SWITCHES,   /* --switch-events. */
    WAITS_FROM_OFF_CPU,    /* --off-cpu. */
} WaitSource;

/* Starts zeroed, but for the first two. */
typedef struct {
    Tasks *tasks;
    const Metadata *metadata;
    WaitSource source;
    ARRAY(struct Sleep) of_task;
} Waits;

/* Call it once the events are known. */
void waits_choose_source(Waits *waits);
/* For a PERF_RECORD_SWITCH or SWITCH_CPU_WIDE. */
void waits_switch(Waits *waits, const DataRecord *record);
/* For any sample: one that is taken at a switch shows where the thread went to sleep. */
void waits_sample(Waits *waits, const DataSample *sample, TaskId task, TraceId trace);
/* Ends the waits that outlast the recording. */
void waits_finish(Waits *waits, uint64_t time);
void waits_free(Waits *waits);

/* True for a sample of `perf record --off-cpu`, whose period is a wait. Since perf 6.16 its fields
 * are in the raw data, and this moves them to their places. */
bool waits_unpack_off_cpu(const Waits *waits, DataSample *sample);
/* Adds `amount` of waiting, spread from `start` to `end`. */
void waits_add_off_cpu(Waits *waits, TaskId task, TraceId trace, uint64_t start, uint64_t end,
                       uint64_t amount);

#endif
