/* Turns a sample into a trace, from whichever it has: a call chain that the kernel walked, the
 * processor's record of calls (LBR), a copy of the stack to unwind, or a bare address. */
#ifndef PARSERS_FORMATS_PERF_DATA_WALKER_H
#define PARSERS_FORMATS_PERF_DATA_WALKER_H

#include "parsers/formats/perf/data/images.h"
#include "parsers/formats/perf/data/sample.h"

typedef struct {
    ImageId image;
    uint64_t offset;
} Position;

/* Starts zeroed, but for `images`. */
typedef struct {
    Images *images;
    Mappings kernel; /* Its modules and BPF programs. */
    Mappings *user;  /* Of the sample at hand. */
    ImageId kernel_image, guest_image, no_image;
    IdArray frames;   /* The codes of the samples that were walked, one after another. */
    size_t leaf;      /* Where those of the sample at hand start. */
    MemoTable traces; /* By the fingerprint of their frames. */
    IdArray samples_of_trace;

    uint64_t sample_count;
    uint64_t truncated;  /* Samples whose stack was deeper than the copy. */
    uint32_t stack_size; /* Of such a copy. */
    uint64_t too_long;   /* Samples whose call chain has as many frames as the kernel allows. */
} Walker;

void walker_start(Walker *walker);
void walker_free(Walker *walker);

/* A sample's frames, leaf first, within `Walker.frames`. */
typedef struct {
    size_t start, count;
    CodeId precise; /* See TraceMessage. */
    uint64_t fingerprint;
} Walk;

/* In a long recording, each look-up of an address or a trace waits for memory. So the samples of a
 * batch take each of these steps together, and a step starts fetching what the next one needs. */
void walker_expect(Walker *walker, const DataSample *sample, Mappings *user);
Walk walker_walk(Walker *walker, const DataSample *sample, Mappings *user);
void walker_expect_trace(const Walker *walker, Walk *walk);
TraceId walker_trace(Walker *walker, const Walk *walk);

bool walker_can_unwind(const Metadata *metadata);

#endif
