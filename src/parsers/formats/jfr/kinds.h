/* The types of event that are read, and what each adds to. */
#ifndef PARSERS_FORMATS_JFR_KINDS_H
#define PARSERS_FORMATS_JFR_KINDS_H

#include "parsers/formats/jfr/schema.h"
#include "parsers/formats/jfr/wait_stacks.h"

typedef enum {
    EXECUTION,
    CPU_TIME,
    WALL_CLOCK,
    ALLOCATION,
    NEW_BUFFER,
    OUTSIDE_BUFFER,
    NATIVE_ALLOCATION,
    NATIVE_FREE,

    MONITOR_ENTER,
    NATIVE_LOCK,
    MONITOR_WAIT,
    PARK,
    SLEEP,
    SOCKET_READ,
    SOCKET_WRITE,
    FILE_READ,
    FILE_WRITE,
    FILE_FORCE,
    GC_PAUSE,

    COLLECTION,
    SETTING,
    JVM_INFORMATION,
    LOST_SAMPLES,
    OTHER_EVENT,
} EventKind;

typedef struct {
    const char *type;

    /* For a sample. */
    const char *metric;
    Unit unit;
    FieldName amount;  /* OTHER_FIELD when each event counts 1. */
    const char *clock; /* The metric for the time that its samples stand for. */

    /* For a wait. */
    WaitReason reason;
    FieldName resource; /* What was waited for, or OTHER_FIELD. */
} EventMeaning;

extern const EventMeaning event_meanings[OTHER_EVENT];

/* True for an event that adds no cost, but describes the recording or other events. */
static inline bool kind_is_fact(EventKind kind)
{
    return kind >= COLLECTION && kind < OTHER_EVENT;
}

#endif
