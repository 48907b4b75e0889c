/* Finds the samples of `perf script` that have its plain layout: a header, lines that start with a
 * tab, and a blank line. This is the half of their cost that needs no profile, so either core can
 * do it (see `Annotate`). */
#ifndef PARSERS_FORMATS_PERF_PERF_PLAIN_H
#define PARSERS_FORMATS_PERF_PERF_PLAIN_H

#include "parsers/formats/perf/perf_header.h"
#include "parsers/input/input.h"

/* Threads take turns, so each is compared with the last sample in a lane of its own, or nearly. */
enum { PERF_LANES = 64 };

typedef struct {
    Text text;
    uint64_t key; /* perf_key() of the text. */
} PerfLine;

/* A note is one of these. */
typedef struct {
    const char *start, *end; /* The end is past the blank line. */
    PerfHeader header;       /* Zeroed if there is none. */
    Text chain;
    uint32_t lane;
    /* The length of the lines at the chain's end that the lane's previous note had too. */
    size_t shared;
    size_t line_count;
    PerfLine lines[]; /* The others, outermost first. */
} PerfSample;

Annotate perf_annotate;

/* A hash that is never 0. */
uint64_t perf_key(Text text, uint64_t seed);

static inline size_t perf_sample_size(const PerfSample *sample)
{
    return sizeof *sample + sample->line_count * sizeof(PerfLine);
}

#endif
