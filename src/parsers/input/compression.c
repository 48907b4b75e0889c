#include "parsers/input/decode.h"

#include "parsers/input/bounds.h"

#include <limits.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* What one step of either library did. */
typedef struct {
    size_t consumed, produced;
    bool at_boundary; /* A member or frame ended. */
    const char *fault;
} Step;

typedef struct Unpacker Unpacker;
struct Unpacker {
    const char *name;
    Step (*step)(Unpacker *unpacker, Text packed, char *into, size_t room);
    z_stream gzip;
    ZSTD_DCtx *zstd;
    bool at_boundary;
    uint64_t consumed, produced;
};

static const char gzip_magic[] = "\x1f\x8b";
static const char zstd_magic[] = "\x28\xb5\x2f\xfd";
/* Ends the magic of the skippable frames with which pzstd starts a file. */
static const char zstd_skippable[] = "\x2a\x4d\x18";

static Step step_gzip(Unpacker *unpacker, Text packed, char *into, size_t room)
{
    z_stream *stream = &unpacker->gzip;
    stream->next_in = (const Bytef *)packed.at;
    stream->avail_in = (uInt)MIN(packed.length, UINT_MAX);
    stream->next_out = (Bytef *)into;
    stream->avail_out = (uInt)MIN(room, UINT_MAX);
    const int status = inflate(stream, Z_NO_FLUSH);
    Step step = {
        .consumed = (size_t)((const char *)stream->next_in - packed.at),
        .produced = (size_t)((char *)stream->next_out - into),
        .at_boundary = status == Z_STREAM_END,
    };
    if (status == Z_STREAM_END)
        inflateReset(stream);
    else if (status == Z_MEM_ERROR)
        fatal("out of memory");
    else if (status != Z_OK && status != Z_BUF_ERROR)
        step.fault = stream->msg ? stream->msg : zError(status);
    return step;
}

static Step step_zstd(Unpacker *unpacker, Text packed, char *into, size_t room)
{
    ZSTD_inBuffer in = {packed.at, packed.length, 0};
    ZSTD_outBuffer out = {.size = room};
    out.dst = into;
    const size_t status = ZSTD_decompressStream(unpacker->zstd, &out, &in);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        fatal("out of memory");
    return (Step){in.pos, out.pos, status == 0,
                  ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL};
}

static size_t unpack(Input *input, char *into, size_t room)
{
    Unpacker *unpacker = input->state;
    Input *beneath = input->beneath;
    for (;;) {
        /* Like gzip, pass over the padding that tapes and block devices add. */
        while (unpacker->at_boundary && input_peek(beneath, 1).length && !*beneath->at)
            beneath->at++;
        const Text packed = input_window(beneath);
        if (unpacker->at_boundary && !packed.length)
            return 0;
        const Step step = unpacker->step(unpacker, packed, into, room);
        beneath->at += step.consumed;
        unpacker->consumed += step.consumed;
        unpacker->produced += step.produced;
        unpacker->at_boundary = step.at_boundary;
        if (step.fault)
            return input_fail(beneath, "damaged %s data: %s", unpacker->name, step.fault);
        if (unpacker->produced > EXPANSION_ALLOWANCE + unpacker->consumed * EXPANSION_RATIO_LIMIT)
            return input_refuse(input, "unpacks to more than the limit of %u times its size",
                                EXPANSION_RATIO_LIMIT);
        if (step.produced)
            return input_poll(input) ? step.produced : 0;
        if (!step.at_boundary && !step.consumed && !input_more(beneath)) {
            input->origin->cut_short = true;
            return 0;
        }
    }
}

static void release(void *state)
{
    Unpacker *unpacker = state;
    inflateEnd(&unpacker->gzip);
    ZSTD_freeDCtx(unpacker->zstd);
    free(unpacker);
}

static Unpacker *new_unpacker(Text start)
{
    enum { GZIP_HEADER = 16, LARGEST_ZSTD_WINDOW_LOG = 31 };
    const bool is_gzip = text_starts(start, gzip_magic);
    if (!is_gzip && !text_starts(start, zstd_magic) &&
        !text_starts(text_after(start, 1), zstd_skippable))
        return NULL;
    Unpacker *unpacker = NEW(Unpacker, 1);
    unpacker->name = is_gzip ? "gzip" : "zstd";
    unpacker->step = is_gzip ? step_gzip : step_zstd;
    if (is_gzip) {
        if (inflateInit2(&unpacker->gzip, MAX_WBITS + GZIP_HEADER) != Z_OK)
            fatal("out of memory");
    } else {
        unpacker->zstd = memory_checked(ZSTD_createDCtx());
        ZSTD_DCtx_setParameter(unpacker->zstd, ZSTD_d_windowLogMax, LARGEST_ZSTD_WINDOW_LOG);
    }
    return unpacker;
}

Input *decode_compression(Input *input)
{
    /* pprof files are gzipped already, and people compress them again. */
    enum { MOST_LAYERS = 3 };
    static const InputSource unpacked = {unpack, release};
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
        Unpacker *unpacker = new_unpacker(input_peek(input, sizeof zstd_magic - 1));
        if (!unpacker)
            break;
        input->is_binary = true;
        input = input_stack(input, &unpacked, unpacker);
    }
    return input;
}
