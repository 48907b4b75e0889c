/* Finds the waits in the text of `perf script`: between the lines of --show-switch-events, or else
 * between the samples of sched:sched_switch. */
#ifndef PARSERS_FORMATS_PERF_PERF_SWITCHES_H
#define PARSERS_FORMATS_PERF_PERF_SWITCHES_H

#include "base/intmap.h"
#include "parsers/core/import.h"
#include "parsers/formats/perf/perf_header.h"

/* Starts zeroed, but for `import`. */
typedef struct {
    Import *import;
    bool wants_stack; /* The sample being read was taken at a switch. */

    /* Private. */
    IntMap thread_of_id;
    ARRAY(struct SwitchWait) of_thread, ended;
    uint32_t sampled_thread;
    bool has_records;
    size_t unseen_wakings;
    double last_time;
} PerfSwitches;

/* True for the line of a PERF_RECORD_SWITCH or SWITCH_CPU_WIDE. */
bool perf_is_switch_record(const PerfHeader *header);

/* For both of these, import->labels must be those of the line's thread. */
void perf_switches_record(PerfSwitches *switches, const PerfHeader *header);
void perf_switches_sample(PerfSwitches *switches, const PerfHeader *header);
/* Gives the stack that is wanted, with its trace if it has one. */
void perf_switches_stack(PerfSwitches *switches, StackId stack, TraceId trace);

/* Adds the waits to the profile, and frees them. */
void perf_switches_finish(PerfSwitches *switches);

#endif
