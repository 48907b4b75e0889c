/* The first line of pprof's older text formats, which says what the figures of an entry are.
 *
 *     goroutine profile: total 493                            COUNT @ ADDRESSES
 *     --- mutex:                                              CYCLES COUNT @ ADDRESSES
 *     heap profile: 18: 2319 [206: 12759] @ heap/1048576      LIVE: BYTES [ALL: BYTES] @ ADDRESSES
 *     heap_v2/524288                                          @ ADDRESSES, then figures by thread
 */
#ifndef PARSERS_FORMATS_PPROF_LEGACY_HEADER_H
#define PARSERS_FORMATS_PPROF_LEGACY_HEADER_H

#include "base/text.h"

typedef enum { LEGACY_COUNTS, LEGACY_CONTENTION, LEGACY_HEAP, LEGACY_JEMALLOC } LegacyKind;

/* The figures of a heap entry. */
enum { LIVE_OBJECTS, LIVE_BYTES, ALLOCATED_OBJECTS, ALLOCATED_BYTES, HEAP_FIGURES };

typedef struct {
    LegacyKind kind;
    Text name;            /* Of what is counted, or of the kind of contention or heap. */
    double total;         /* The sum of the entries' first figures; NaN when it is not stated. */
    double sampling_rate; /* The mean bytes between a heap's samples; 0 when it has every block. */
    bool has_allocated;
} LegacyHeader;

bool legacy_header_parse(Text line, LegacyHeader *header);
/* Takes this many numbers, with the colons and brackets between them. */
bool legacy_take_figures(Text *line, double *figures, size_t count);

#endif
