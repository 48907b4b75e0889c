/* Where a recording's records come from: a file, a pipe, or the files of a directory. */
#ifndef PARSERS_FORMATS_PERF_DATA_SOURCE_H
#define PARSERS_FORMATS_PERF_DATA_SOURCE_H

#include "base/heap.h"
#include "parsers/formats/perf/data/metadata.h"
#include "parsers/formats/perf/data/stream.h"

typedef struct {
    Stream stream;
    Origin *origin;  /* NULL when the stream reads the caller's own input. */
    DataRecord next; /* Where several streams are merged. */
} Part;

typedef struct {
    Input *input;
    Metadata *metadata;
    bool is_pipe_mode, is_other_byte_order;
    bool is_unfinished; /* The file lacks sections or parts that its header announces. */
    char *path;         /* By which perf could open the recording, or NULL. */

    ARRAY(Part) parts;
    Heap heap;
    uint32_t part_to_refill;
    Error error; /* Of the parts that have an origin of their own. */
} Source;

/* Reads the header, and into `metadata` what a file keeps beside its records. On a fault it fails
 * the input, and the source is empty. */
void source_open(Source *source, Input *input, Metadata *metadata);
/* As stream_next(). */
bool source_next(Source *source, DataRecord *record);
/* Adds the progress of the files that the source opened itself, and any failure, to the input's. */
void source_report(Source *source);
void source_close(Source *source);

#endif
