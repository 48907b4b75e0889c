/* What the stack of a waiting Java thread says about the wait. */
#ifndef PARSERS_FORMATS_JFR_WAIT_STACKS_H
#define PARSERS_FORMATS_JFR_WAIT_STACKS_H

#include "parsers/core/import.h"

typedef enum __attribute__((packed)) {
    WAIT_BLOCKED, /* Nothing says why. */
    WAIT_MONITOR,
    WAIT_NATIVE_LOCK,
    WAIT_NOTIFY,
    WAIT_PARK,
    WAIT_SLEEP,
    WAIT_SOCKET_READ,
    WAIT_SOCKET_WRITE,
    WAIT_FILE_READ,
    WAIT_FILE_WRITE,
    WAIT_FILE_SYNC,
    WAIT_GC_PAUSE,
    WAIT_REASON_COUNT,
} WaitReason;

typedef struct {
    bool is_known;
    WaitReason reason; /* By the innermost frame that tells. */
    bool is_idle;      /* The thread has no work to do. */
    bool has_own_code; /* Some frame is, or may be, neither the JDK's nor native. */
} WaitClues;

/* Starts zeroed. */
typedef struct {
    ARRAY(WaitClues) of_function, of_trace;
} WaitStacks;

WaitClues wait_stacks_read(WaitStacks *stacks, const Import *import, TraceId trace);
void wait_stacks_free(WaitStacks *stacks);

#endif
