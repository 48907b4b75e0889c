/* Tells the lines of `perf script` from other text, whichever fields were chosen. */
#ifndef PARSERS_FORMATS_PERF_PERF_PROBE_H
#define PARSERS_FORMATS_PERF_PERF_PROBE_H

#include "parsers/core/format.h"
#include "parsers/formats/perf/perf_header.h"

/* A line with either of these is a header, wherever it stands. */
enum { PERF_ANCHORS = PERF_TIME | PERF_EVENT };

bool perf_is_side_band(const PerfHeader *header);
/* True for a line that is a sample whatever follows it. */
bool perf_is_evident(const PerfHeader *header);
/* True when `line` is the first frame of a sample with this header. */
bool perf_starts_chain(const PerfHeader *header, Text line);
bool perf_probe(const Head *head);

#endif
