/* Decodes the samples of a pprof file into records, for a relay. */
#ifndef PARSERS_FORMATS_PPROF_PPROF_SAMPLES_H
#define PARSERS_FORMATS_PPROF_PPROF_SAMPLES_H

#include "base/memo.h"
#include "parsers/core/relay.h"
#include "parsers/formats/pprof/pprof_labels.h"
#include "parsers/formats/pprof/pprof_locations.h"

/* A record is this, `label_count` PprofLabels, an int64_t for each sample type, and `depth`
 * LocationIds, leaf first. Samples without weight have no record. */
typedef struct {
    uint32_t label_set;   /* Sets are numbered in order of first use. */
    uint32_t label_count; /* Only the first use of a set lists its labels. */
    uint32_t trace;       /* Likewise, so only the first use of a trace has a depth. */
    uint32_t depth;
} PprofSample;

/* Starts zeroed, but for the first two. */
typedef struct {
    _Alignas(CACHE_LINE) const PprofFile *file;
    const PprofLocation *locations;
    size_t next_sample;
    IdArray rows;     /* The current sample's locations, leaf first. */
    Buffer labels;    /* Its label fields, as they were written. */
    Dict label_sets;  /* Each value that `labels` has had. */
    MemoTable traces; /* Their numbers from 1, by the fingerprint of their LocationIds. */
} PprofWalk;

Produce pprof_produce_samples;
void pprof_walk_free(PprofWalk *walk);

#endif
