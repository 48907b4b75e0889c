#include "parsers/input/unpackers.h"

#include "base/error.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <limits.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

static void require_memory(bool has_memory)
{
    if (!has_memory)
        fatal("out of memory");
}

static void *start_gzip(void)
{
    enum { GZIP_HEADER = 16 };
    z_stream *stream = NEW(z_stream, 1);
    require_memory(inflateInit2(stream, MAX_WBITS + GZIP_HEADER) == Z_OK);
    return stream;
}

static UnpackStep step_gzip(void *state, Text packed, char *into, size_t room)
{
    z_stream *stream = state;
    stream->next_in = (const Bytef *)packed.at;
    stream->avail_in = (uInt)MIN(packed.length, UINT_MAX);
    stream->next_out = (Bytef *)into;
    stream->avail_out = (uInt)MIN(room, UINT_MAX);
    const int status = inflate(stream, Z_NO_FLUSH);
    require_memory(status != Z_MEM_ERROR);
    UnpackStep step = {(size_t)((const char *)stream->next_in - packed.at),
                       (size_t)((char *)stream->next_out - into), status == Z_STREAM_END, NULL};
    if (status == Z_STREAM_END)
        inflateReset(stream);
    else if (status != Z_OK && status != Z_BUF_ERROR)
        step.fault = stream->msg ? stream->msg : zError(status);
    return step;
}

static void stop_gzip(void *state)
{
    inflateEnd(state);
    free(state);
}

static void *start_zstd(void)
{
    enum { LARGEST_WINDOW_LOG = 31 }; /* As `zstd --long` may use. */
    ZSTD_DCtx *context = memory_checked(ZSTD_createDCtx());
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, LARGEST_WINDOW_LOG);
    return context;
}

static UnpackStep step_zstd(void *state, Text packed, char *into, size_t room)
{
    ZSTD_inBuffer in = {packed.at, packed.length, 0};
    ZSTD_outBuffer out = {.size = room};
    out.dst = into;
    const size_t status = ZSTD_decompressStream(state, &out, &in);
    require_memory(ZSTD_getErrorCode(status) != ZSTD_error_memory_allocation);
    return (UnpackStep){in.pos, out.pos, status == 0,
                        ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL};
}

static void stop_zstd(void *state)
{
    ZSTD_freeDCtx(state);
}

static lzma_stream *reset_xz(lzma_stream *stream)
{
    const uint64_t memory_limit = UINT64_C(2) << 30; /* xz's largest dictionary is 1.5 GiB. */
    require_memory(lzma_stream_decoder(stream, memory_limit, 0) == LZMA_OK);
    return stream;
}

static void *start_xz(void)
{
    return reset_xz(NEW(lzma_stream, 1));
}

static UnpackStep step_xz(void *state, Text packed, char *into, size_t room)
{
    lzma_stream *stream = state;
    stream->next_in = (const uint8_t *)packed.at;
    stream->avail_in = packed.length;
    stream->next_out = (uint8_t *)into;
    stream->avail_out = room;
    const lzma_ret status = lzma_code(stream, LZMA_RUN);
    require_memory(status != LZMA_MEM_ERROR);
    UnpackStep step = {packed.length - stream->avail_in, room - stream->avail_out,
                       status == LZMA_STREAM_END, NULL};
    if (status == LZMA_STREAM_END)
        reset_xz(stream);
    else if (status == LZMA_OPTIONS_ERROR || status == LZMA_MEMLIMIT_ERROR)
        step.fault = "unsupported options";
    else if (status != LZMA_OK && status != LZMA_BUF_ERROR)
        step.fault = "a check failed";
    return step;
}

static void stop_xz(void *state)
{
    lzma_end(state);
    free(state);
}

static bz_stream *init_bzip2(bz_stream *stream)
{
    require_memory(BZ2_bzDecompressInit(stream, 0, false) == BZ_OK);
    return stream;
}

static void *start_bzip2(void)
{
    return init_bzip2(NEW(bz_stream, 1));
}

static UnpackStep step_bzip2(void *state, Text packed, char *into, size_t room)
{
    bz_stream *stream = state;
    /* The library only reads these bytes, but does not declare them const. */
    memcpy((void *)&stream->next_in, (const void *)&packed.at, sizeof packed.at);
    stream->avail_in = (unsigned)MIN(packed.length, UINT_MAX);
    stream->next_out = into;
    stream->avail_out = (unsigned)MIN(room, UINT_MAX);
    const int status = BZ2_bzDecompress(stream);
    require_memory(status != BZ_MEM_ERROR);
    UnpackStep step = {(size_t)(stream->next_in - packed.at), (size_t)(stream->next_out - into),
                       status == BZ_STREAM_END, NULL};
    if (status == BZ_STREAM_END) {
        BZ2_bzDecompressEnd(stream);
        init_bzip2(stream);
    } else if (status != BZ_OK) {
        step.fault = "a check failed";
    }
    return step;
}

static void stop_bzip2(void *state)
{
    BZ2_bzDecompressEnd(state);
    free(state);
}

#define MAGIC(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }

const Unpacker unpackers[UNPACKER_COUNT] = {
    {"gzip", {MAGIC("\x1f\x8b")}, start_gzip, step_gzip, stop_gzip},
    /* pzstd starts a file with a skippable frame. */
    {"zstd", {MAGIC("\x28\xb5\x2f\xfd"), MAGIC("?\x2a\x4d\x18")}, start_zstd, step_zstd, stop_zstd},
    {"xz", {MAGIC("\xfd\x37zXZ\0")}, start_xz, step_xz, stop_xz},
    /* `BZh` could start a text, so the mark of the first block, or of the end, must follow. */
    {"bzip2",
     {MAGIC("BZh?1AY&SY"), MAGIC("BZh?\x17\x72\x45\x38\x50\x90")},
     start_bzip2,
     step_bzip2,
     stop_bzip2},
};
