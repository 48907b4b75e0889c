/* The metrics `wait`, for threads that are held up, and `idle`, for those that have no work. The
 * waits are gathered from all chunks first, since an event and a sample may show the same one. */
#ifndef PARSERS_FORMATS_JFR_WAITS_H
#define PARSERS_FORMATS_JFR_WAITS_H

#include "parsers/formats/jfr/wait_stacks.h"

/* Starts zeroed, but for `import`. */
typedef struct {
    Import *import;
    WaitStacks stacks;
    ARRAY(struct JfrWait) timed, sampled;
} JfrWaits;

/* Both add a wait under import->labels, in nanoseconds. The first is for one that an event timed,
 * and the second for wall-clock samples that found a thread asleep. */
void jfr_add_timed_wait(JfrWaits *waits, TraceId trace, double start, double duration,
                        WaitReason reason);
void jfr_add_sampled_wait(JfrWaits *waits, TraceId trace, double start, double duration);

/* Puts the waits into the profile, and frees them. */
void jfr_waits_finish(JfrWaits *waits);

#endif
