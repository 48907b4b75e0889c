/* Says why names or callers are missing from a recording's stacks, and what to do about it. */
#ifndef PARSERS_FORMATS_PERF_DATA_ADVICE_H
#define PARSERS_FORMATS_PERF_DATA_ADVICE_H

#include "parsers/formats/perf/data/names.h"
#include "parsers/formats/perf/data/trace_table.h"

void advise(const Walker *walker, const TraceTable *traces, const Names *names);

#endif
