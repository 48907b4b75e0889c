/* How a recording was sampled, which its jdk.ActiveSetting events say. A setting holds for later
 * chunks too. One file may have chunks of both the JDK and async-profiler, as with `jfrsync`. */
#ifndef PARSERS_FORMATS_JFR_SETTINGS_H
#define PARSERS_FORMATS_JFR_SETTINGS_H

#include "parsers/formats/jfr/chunk.h"

/* What makes a jdk.ExecutionSample. */
typedef enum {
    TRIGGER_CPU,   /* A clock that runs while the thread does. */
    TRIGGER_WALL,  /* A clock that also runs while it sleeps. */
    TRIGGER_OTHER, /* Cache misses, calls of a method and the like. */
} Trigger;

/* Starts zeroed. */
typedef struct {
    Trigger trigger;
    /* Nanoseconds that one sample of each clock stands for; 0 when unknown. */
    double cpu_interval, wall_interval;
    bool has_second_clock; /* async-profiler's `--wall` runs beside its main event. */
} JfrSettings;

/* `execution_type` is the chunk's id for jdk.ExecutionSample. */
void jfr_settings_apply(JfrSettings *settings, Chunk *chunk, const Object *setting,
                        uint64_t execution_type);

/* True for a jdk.ExecutionSample that `--wall` made, and not the main event. */
bool jfr_is_of_second_clock(const JfrSettings *settings, Chunk *chunk, const Object *sample);

#endif
