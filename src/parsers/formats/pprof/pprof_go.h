/* Go's runtime writes several profiles that look alike, and a file does not say which it is. */
#ifndef PARSERS_FORMATS_PPROF_PPROF_GO_H
#define PARSERS_FORMATS_PPROF_PPROF_GO_H

#include "parsers/formats/pprof/pprof_file.h"

/* `heap` and `allocs` hold the same figures, and differ only in their default type. True for one of
 * them when this load has already read the other, of the same program. */
bool pprof_repeats_go_heap(const PprofFile *file, Import *import);

/* `mutex` and `block` have the same sample types, but one blames a wait on the holder of the lock
 * and the other on the waiter. Returns which of the two this is, or NULL for neither. */
const char *pprof_go_contention_kind(const PprofFile *file);

#endif
