/* The metric `wait`, whether it is read from perf.data or from `perf script`. */
#ifndef PARSERS_FORMATS_PERF_PERF_WAITS_H
#define PARSERS_FORMATS_PERF_PERF_WAITS_H

#include "parsers/core/import.h"

#define PERF_SWITCH_EVENT "sched:sched_switch"

typedef enum {
    REASON_BLOCKED, /* It gave up the CPU, and nothing says why. */
    REASON_PREEMPTED,
    REASON_SLEEPING,
    REASON_UNINTERRUPTIBLE,
    REASON_STOPPED,
    REASON_NO_WAIT, /* It has ended, or is one of the kernel's and has no work. */
} PerfWaitReason;

/* True when the thread has work to do. The other waits of the kernel's own threads do not count. */
static inline bool perf_is_held_up(PerfWaitReason reason)
{
    return reason == REASON_PREEMPTED || reason == REASON_UNINTERRUPTIBLE;
}

/* Adds the reason to import->labels, and returns the sample for `amount` of waiting that is spread
 * between two times. All are in nanoseconds. */
Sample perf_wait(Import *import, PerfWaitReason reason, double start, double end, double amount);

#endif
