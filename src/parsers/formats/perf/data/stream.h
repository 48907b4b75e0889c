/* The records of one file or pipe, with those of `perf record -z` unpacked. */
#ifndef PARSERS_FORMATS_PERF_DATA_STREAM_H
#define PARSERS_FORMATS_PERF_DATA_STREAM_H

#include "parsers/formats/perf/data/fields.h"
#include "parsers/input/input.h"

typedef enum { STREAM_WHOLE, STREAM_CUT, STREAM_DAMAGED } StreamState;

#define STREAM_TO_THE_END UINT64_MAX

/* Starts zeroed, but for the first two. */
typedef struct {
    Input *input;
    uint64_t end;    /* The offset at which the records stop, or STREAM_TO_THE_END. */
    uint64_t offset; /* Of the next byte. */
    StreamState state;

    struct ZSTD_DCtx_s *unpacker;
    Text packed;
    bool may_hold_output;
    Buffer unpacked;
    size_t unpacked_taken;
    uint64_t unpacked_total;
} Stream;

/* False when the input ends first. */
bool stream_skip(Stream *stream, uint64_t length);

/* Private to stream_next(). */
bool stream_next_slowly(Stream *stream, DataRecord *record);

/* The record is valid until the next call. False at the end, and `state` then says of which kind.
 * For tracing data, the body is the data that follows the record. */
static inline bool stream_next(Stream *stream, DataRecord *record)
{
    /* Nearly every record is a sample that lies whole in the window. */
    const Text window = text_first(input_window(stream->input), stream->end - stream->offset);
    struct perf_event_header header = {0};
    word_copy(&header, sizeof header, window, 0);
    if (header.type != PERF_RECORD_SAMPLE || header.size < sizeof header ||
        header.size > window.length || stream->unpacker || stream->state != STREAM_WHOLE)
        return stream_next_slowly(stream, record);
    *record = (DataRecord){
        header.type, header.misc, {window.at + sizeof header, header.size - sizeof header}};
    stream->input->at += header.size;
    stream->offset += header.size;
    return true;
}

/* Leaves the input alone. */
void stream_free(Stream *stream);

#endif
