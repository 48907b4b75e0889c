/* Takes the samples of `perf script` that have the plain layout: a header, lines that start with a
 * tab, and a blank line. It is a relay's producer, and passes on only the lines in which a chain
 * differs from its thread's previous one, so most of a file never reaches the builder's core. */
#ifndef PARSERS_FORMATS_PERF_PERF_PLAIN_H
#define PARSERS_FORMATS_PERF_PERF_PLAIN_H

#include "parsers/core/relay.h"
#include "parsers/formats/perf/perf_chain.h"
#include "parsers/formats/perf/perf_header.h"

/* True when a line is the header of a sample in this file; `line` is empty for a missing one. */
typedef bool AcceptsHeader(const void *context, const PerfHeader *header, Text line);

/* For each SCAN_STRIDE bytes of a text, a bit at each newline. */
typedef ARRAY(uint64_t) NewlineBits;

/* Starts zeroed, but for the first four. */
typedef struct {
    _Alignas(CACHE_LINE) AcceptsHeader *accepts;
    const void *context;
    bool has_headers;
    const Relay *relay;
    Text chains[PERF_LANES]; /* The latest of each lane: in the input's window, or in its copy. */
    Buffer copies[PERF_LANES];
    Buffer records;
    NewlineBits newlines; /* Of the latest chain. */
    IdArray line_ends;
} PerfPlainScan;

typedef struct {
    PerfHeader header;
    PerfChainChange chain;
} PerfPlainSample;

/* It ends before the first sample that has to be read line by line. */
Produce perf_produce_plain_samples;
void perf_plain_scan_free(PerfPlainScan *scan);

/* The records of a batch, of which there is at least one. A sample lasts as long as its batch. */
Text perf_plain_records(Text batch);
PerfPlainSample perf_take_plain_sample(Text batch, Text *records);

#endif
