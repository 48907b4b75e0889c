/* Finds a sample of `perf script` that has the plain layout: a header, lines that start with a tab,
 * and a blank line. Such a sample need not be read line by line. */
#ifndef PARSERS_FORMATS_PERF_PERF_PLAIN_H
#define PARSERS_FORMATS_PERF_PERF_PLAIN_H

#include "base/text.h"

typedef struct {
    Text header; /* Empty if there is none. */
    Text chain;
    const char *end; /* Past the blank line. */
} PerfPlainSample;

/* False unless the input's window starts with a whole one. */
bool perf_find_plain_sample(Text window, PerfPlainSample *sample);

#endif
