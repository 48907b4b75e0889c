/* Turns a sample into frames, from whichever it has: a call chain that the kernel walked, the
 * processor's record of calls (LBR), a copy of the stack to unwind, or a bare address. */
#ifndef PARSERS_FORMATS_PERF_DATA_WALKER_H
#define PARSERS_FORMATS_PERF_DATA_WALKER_H

#include "parsers/formats/perf/data/images.h"
#include "parsers/formats/perf/data/sample.h"

/* A sample's frames, leaf first, within `Walker.frames`. */
typedef struct {
    size_t start;
    uint32_t count;
    CodeId precise; /* See TraceMessage. */
    /* The sampled instruction of a binary is seldom in the cache, and only a new trace needs its
     * code. Until then that frame is NO_CODE, and this says where it is. Otherwise it is zeroed. */
    Position leaf;
    /* For trace_table_find() to fill in. */
    TraceId trace;
    uint64_t fingerprint;
} Walk;

/* Starts zeroed, but for `images`. */
typedef struct {
    Images *images;
    Mappings kernel;   /* Its modules and BPF programs. */
    Mappings *user;    /* Of the sample at hand. */
    ARRAY(Walk) walks; /* Of the samples of a batch. */
    IdArray frames;    /* Their codes. */
    Walk *walk;        /* That of the sample at hand. */

    uint64_t sample_count;
    uint64_t truncated;  /* Samples whose stack was deeper than the copy. */
    uint32_t stack_size; /* Of such a copy. */
    uint64_t too_long;   /* Samples whose call chain has as many frames as the kernel allows. */
} Walker;

void walker_free(Walker *walker);

static inline void walker_start_batch(Walker *walker)
{
    walker->walks.count = walker->frames.count = 0;
}

/* Adds the sample's walk to the batch. It has at least one frame. */
void walker_walk(Walker *walker, const DataSample *sample, Mappings *user);

bool walker_can_unwind(const Metadata *metadata);

#endif
