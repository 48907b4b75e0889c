/* Numbers the stacks that the walker finds, and announces each new one. */
#ifndef PARSERS_FORMATS_PERF_DATA_TRACE_TABLE_H
#define PARSERS_FORMATS_PERF_DATA_TRACE_TABLE_H

#include "parsers/formats/perf/data/walker.h"

/* Starts zeroed. */
typedef struct {
    MemoTable known;       /* Each with its number of samples, by a fingerprint of its frames. */
    ARRAY(Walk *) unknown; /* Of the batch at hand. */
    IdArray samples;       /* Of each trace, once the table is finished. */
} TraceTable;

/* Gives each of the walker's walks its trace. */
void trace_table_find(TraceTable *table, Walker *walker);
/* After the last sample. */
void trace_table_finish(TraceTable *table);
void trace_table_free(TraceTable *table);

#endif
