/* Decodes the samples of a pprof file into records, for a relay. */
#ifndef PARSERS_FORMATS_PPROF_PPROF_SAMPLES_H
#define PARSERS_FORMATS_PPROF_PPROF_SAMPLES_H

#include "parsers/core/relay.h"
#include "parsers/formats/pprof/pprof_file.h"

typedef struct {
    uint32_t first_frame, frame_count;
    uint32_t line; /* Of its innermost frame. */
} PprofLocation;

/* What the file's locations stand for. */
typedef struct {
    ARRAY(PprofLocation) locations; /* The file's, then one for any that a cut file lacks. */
    IdArray functions;              /* Each location's frames, leaf first. */
    bool *is_dropped;               /* For each FunctionId; NULL when the file drops no frames. */
} PprofFrames;

/* A record is this, an int64_t for each sample type, and the FunctionId of each added frame,
 * outermost first. Samples without weight have none. */
typedef struct {
    Text thread;
    uint32_t shared; /* Neighbours tend to share their outer frames. */
    uint32_t added;
    uint32_t line; /* That was running, or 0. */
} PprofSample;

/* Starts zeroed, but for the first two. */
typedef struct {
    _Alignas(CACHE_LINE) const PprofFile *file;
    const PprofFrames *frames;
    size_t next_sample;
    IdArray path; /* The current sample's locations, leaf first. */
    ARRAY(struct PprofLevel) levels;
} PprofWalk;

Produce pprof_produce_samples;
void pprof_walk_free(PprofWalk *walk);

#endif
