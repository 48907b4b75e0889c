/* The `samples` and `stackFrames` of a trace, in which Hermes saves its sampling profiles. */
#ifndef PARSERS_FORMATS_TRACE_TRACE_SAMPLES_H
#define PARSERS_FORMATS_TRACE_TRACE_SAMPLES_H

#include "parsers/formats/javascript/script.h"
#include "parsers/shapes/ticks.h"

/* Starts zeroed, but for `scripts`. */
typedef struct {
    Scripts *scripts;
    Dict ids; /* Of the frames; their numbers are the rows of `links`. */
    Links links;
    ARRAY(Ticks) of_track;
} TraceSamples;

void trace_samples_read_frames(Import *import, TraceSamples *samples);
/* The time is in nanoseconds. */
void trace_samples_add(TraceSamples *samples, uint32_t track, double time, Text frame);
/* Adds a track's samples to the current thread. */
void trace_samples_import(Import *import, TraceSamples *samples, uint32_t track);
void trace_samples_free(TraceSamples *samples);

#endif
