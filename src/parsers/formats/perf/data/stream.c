#include "parsers/formats/perf/data/stream.h"

#include "parsers/input/bounds.h"

#include <zstd.h>

typedef struct perf_event_header RecordHeader;

static bool stop(Stream *stream, StreamState state)
{
    stream->state = state;
    return false;
}

ALWAYS_INLINE bool take(Stream *stream, uint64_t length, Text *bytes)
{
    if (length > stream->end - stream->offset || length > LINE_LIMIT)
        return stop(stream, STREAM_DAMAGED);
    if (!input_take(stream->input, length, bytes))
        return stop(stream, STREAM_CUT);
    stream->offset += length;
    return true;
}

bool stream_skip(Stream *stream, uint64_t length)
{
    enum { STRIDE = 16 << 10 };
    for (Text ignored; length; length -= ignored.length) {
        if (!take(stream, MIN(length, STRIDE), &ignored))
            return false;
    }
    return true;
}

static bool is_plausible(const RecordHeader *header)
{
    return header->type && header->type < RECORD_TYPE_LIMIT && header->size >= sizeof *header;
}

static Text unpacked_rest(const Stream *stream)
{
    return text_after(buffer_text(&stream->unpacked), stream->unpacked_taken);
}

static bool unpack_more(Stream *stream)
{
    enum { ROOM = 128 << 10 };
    const Text rest = unpacked_rest(stream);
    if (rest.length)
        memmove(stream->unpacked.at, rest.at, rest.length);
    ARRAY_RESERVE(&stream->unpacked, rest.length + ROOM);
    if (!stream->unpacker)
        stream->unpacker = memory_checked(ZSTD_createDCtx());
    ZSTD_inBuffer in = {stream->packed.at, stream->packed.length, 0};
    ZSTD_outBuffer out = {stream->unpacked.at + rest.length, ROOM, 0};
    const size_t result = ZSTD_decompressStream(stream->unpacker, &out, &in);
    stream->packed = text_after(stream->packed, in.pos);
    stream->may_hold_output = out.pos == out.size;
    stream->unpacked.count = rest.length + out.pos;
    stream->unpacked_taken = 0;
    stream->unpacked_total += out.pos;
    if (stream->unpacked_total > EXPANSION_ALLOWANCE + stream->offset * EXPANSION_RATIO_LIMIT)
        return input_refuse(stream->input,
                            "its records unpack to more than the limit of %u times their size",
                            EXPANSION_RATIO_LIMIT);
    return !ZSTD_isError(result) || stop(stream, STREAM_DAMAGED);
}

/* The compressed records are pieces of one zstd stream, and a record within may straddle them. */
static bool next_unpacked(Stream *stream, DataRecord *record)
{
    for (;;) {
        const Text rest = unpacked_rest(stream);
        RecordHeader header;
        if (rest.length >= sizeof header) {
            memcpy(&header, rest.at, sizeof header);
            if (!is_plausible(&header))
                return stop(stream, STREAM_DAMAGED);
            if (header.size <= rest.length) {
                *record = (DataRecord){header.type, header.misc,
                                       text_after(text_first(rest, header.size), sizeof header)};
                stream->unpacked_taken += header.size;
                return true;
            }
        }
        if ((!stream->packed.length && !stream->may_hold_output) || !unpack_more(stream))
            return false;
    }
}

static bool is_at_end(Stream *stream)
{
    Input *input = stream->input;
    if (stream->offset != stream->end && (input->at < input->end || input_more(input)))
        return false;
    if ((stream->offset != stream->end && stream->end != STREAM_TO_THE_END) ||
        unpacked_rest(stream).length)
        stream->state = STREAM_CUT;
    return true;
}

static bool next_stored(Stream *stream, DataRecord *record)
{
    RecordHeader header;
    Text bytes;
    if (is_at_end(stream) || !take(stream, sizeof header, &bytes))
        return false;
    memcpy(&header, bytes.at, sizeof header);
    if (!is_plausible(&header))
        return stop(stream, STREAM_DAMAGED);
    *record = (DataRecord){header.type, header.misc, {0}};
    if (!take(stream, header.size - sizeof header, &record->body))
        return false;
    /* Two types are followed by data that is too long for a record. */
    Fields fields = {.rest = record->body};
    if (header.type == RECORD_TRACING_DATA)
        return take(stream, take_u32(&fields), &record->body);
    if (header.type == RECORD_AUXTRACE) {
        record->body = (Text){0};
        return stream_skip(stream, take_u64(&fields));
    }
    return true;
}

bool stream_next_slowly(Stream *stream, DataRecord *record)
{
    while (stream->state == STREAM_WHOLE && !input_failed(stream->input)) {
        if ((stream->unpacker || stream->packed.length) && next_unpacked(stream, record))
            return true;
        if (stream->state != STREAM_WHOLE || !next_stored(stream, record))
            return false;
        Fields fields = {.rest = record->body};
        if (record->type == RECORD_COMPRESSED)
            stream->packed = record->body;
        else if (record->type == RECORD_COMPRESSED_ALIGNED)
            stream->packed = take_bytes(&fields, take_u64(&fields));
        else
            return true;
    }
    return false;
}

void stream_free(Stream *stream)
{
    ZSTD_freeDCtx(stream->unpacker);
    ARRAY_FREE(&stream->unpacked);
}
