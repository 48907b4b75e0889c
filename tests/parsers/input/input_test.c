#include "parsers/input/bounds.h"
#include "parsers/input/decode.h"
#include "parsers/input/unpackers.h"
#include "support/fixture.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

typedef struct {
    Origin origin;
    Error error;
    Text rest;
    size_t step;
    Input *input;
} Feed;

static size_t drip(Input *input, char *into, size_t room)
{
    Feed *feed = input->state;
    const Text part = text_first(feed->rest, MIN(feed->step, room));
    if (part.length)
        memcpy(into, part.at, part.length);
    feed->rest = text_after(feed->rest, part.length);
    return part.length;
}

static void free_feed(void *object)
{
    Feed *feed = object;
    input_free(feed->input);
    error_clear(&feed->error);
    free(feed);
}

/* Decoded input whose bytes arrive `step` at a time, as from a pipe. */
static Feed *feed_of(Text bytes, size_t step)
{
    static const InputSource dripping = {.fill = drip};
    Feed *feed = keep(NEW(Feed, 1), free_feed);
    *feed = (Feed){
        .origin = {.name = "test", .fd = -1, .error = &feed->error}, .rest = bytes, .step = step};
    Input *input = input_stack(input_from_text(&feed->origin, (Text){0}), &dripping, feed);
    feed->input = decode_byte_order_mark(decode_compression(input));
    return feed;
}

static Text keep_buffer(Buffer *buffer)
{
    buffer_string(buffer);
    keep(buffer->at, free);
    return buffer_text(buffer);
}

static Text numbered_lines(unsigned count)
{
    Buffer text = {0};
    for (unsigned line = 1; line <= count; line++)
        buffer_format(&text, "line %u%s\n", line, line % 3 ? "" : " \r");
    return keep_buffer(&text);
}

static void append_gzip(Buffer *into, Text text)
{
    z_stream stream = {.next_in = (const Bytef *)text.at, .avail_in = (uInt)text.length};
    deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, text.length);
    ARRAY_RESERVE(into, into->count + stream.avail_out);
    stream.next_out = (Bytef *)into->at + into->count;
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    into->count += stream.total_out;
    deflateEnd(&stream);
}

static void append_zstd(Buffer *into, Text text)
{
    const size_t room = ZSTD_compressBound(text.length);
    ARRAY_RESERVE(into, into->count + room);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    into->count += ZSTD_compress2(context, into->at + into->count, room, text.at, text.length);
    ZSTD_freeCCtx(context);
}

static void append_xz(Buffer *into, Text text)
{
    const size_t end = into->count + lzma_stream_buffer_bound(text.length);
    ARRAY_RESERVE(into, end);
    ck_assert_int_eq(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, (const uint8_t *)text.at,
                                             text.length, (uint8_t *)into->at, &into->count, end),
                     LZMA_OK);
}

static void append_bzip2(Buffer *into, Text text)
{
    unsigned length = (unsigned)text.length * 2 + 1000;
    ARRAY_RESERVE(into, into->count + length);
    char *copy = text_copy(text);
    ck_assert_int_eq(BZ2_bzBuffToBuffCompress(into->at + into->count, &length, copy,
                                              (unsigned)text.length, 1, 0, 0),
                     BZ_OK);
    into->count += length;
    free(copy);
}

static void (*const packers[])(Buffer *, Text) = {append_gzip, append_zstd, append_xz,
                                                  append_bzip2};
static const size_t steps[] = {1, 3, 7, 4096, SIZE_MAX};

static Text packed_in_two(int packer, Text text)
{
    Buffer packed = {0};
    packers[packer](&packed, text_first(text, text.length / 3));
    packers[packer](&packed, text_after(text, text.length / 3));
    return keep_buffer(&packed);
}

TEST_EACH(lines_and_their_numbers_survive_refills, COUNT_OF(steps))
{
    Input *input = feed_of(numbered_lines(500), steps[_i])->input;
    unsigned count = 0;
    for (Text line; input_line(input, &line);) {
        ck_assert(text_is(line, keep_string(string_format("line %u", ++count))));
        ck_assert_uint_eq(input_line_number(input), count);
    }
    ck_assert_uint_eq(count, 500);
    ck_assert(!input->last_line_open);
}

TEST(a_failure_names_its_line_and_ends_the_stream)
{
    Feed *feed = feed_of(numbered_lines(40000), SIZE_MAX);
    Text line;
    while (input_line(feed->input, &line)) {
        if (text_is(line, "line 30000"))
            input_fail(feed->input, "bad");
    }
    input_fail(feed->input, "a consequence");
    ck_assert_str_eq(feed->error.message, "test:30000: bad");
}

static Feed *feed_of_one_line(size_t length)
{
    return feed_of((Text){memset(keep(NEW(char, length), free), 'x', length), length}, SIZE_MAX);
}

TEST(a_line_may_be_longer_than_the_window_and_lack_its_newline)
{
    Input *input = feed_of_one_line(MEBIBYTES(1))->input;
    Text line;
    ck_assert(input_line(input, &line));
    ck_assert_uint_eq(line.length, MEBIBYTES(1));
    ck_assert(input->last_line_open && !input_line(input, &line));
}

TEST(a_line_past_the_limit_is_refused)
{
    Feed *feed = feed_of_one_line(LINE_LIMIT + 1);
    Text line;
    ck_assert(!input_line(feed->input, &line));
    assert_contains(feed->error.message, "test:1: a line or value is longer than the limit of 64");
}

TEST_EACH(members_and_frames_join, COUNT_OF(steps) * COUNT_OF(packers))
{
    const Text text = numbered_lines(20000);
    Feed *feed = feed_of(packed_in_two(_i % UNPACKER_COUNT, text), steps[_i / UNPACKER_COUNT]);
    ck_assert(text_equals(input_take_rest(feed->input), text));
    ck_assert(!feed->origin.cut_short && !feed->origin.notices && !feed->error.message);
}

TEST_EACH(trailing_bytes_are_passed_over_with_a_notice_unless_zero, COUNT_OF(packers) * 2)
{
    const Text text = numbered_lines(50);
    const bool is_padding = _i % 2;
    Buffer packed = {0};
    packers[_i / 2](&packed, text);
    buffer_append(&packed, is_padding ? (Text){"\0\0\0\0", 4} : text_of("\n"));
    Feed *feed = feed_of(keep_buffer(&packed), 7);
    ck_assert(text_equals(input_take_rest(feed->input), text));
    ck_assert(!feed->origin.cut_short && !feed->error.message);
    ck_assert_uint_eq(feed->origin.notices, is_padding ? 0 : NOTICE_TRAILING_BYTES);
}

TEST_EACH(a_cut_within_the_magic_of_a_further_stream_shows, COUNT_OF(packers))
{
    Buffer packed = {0};
    packers[_i](&packed, numbered_lines(50));
    ARRAY_PUSH(&packed, *unpackers[_i].magics[0].at);
    Feed *feed = feed_of(keep_buffer(&packed), 7);
    input_take_rest(feed->input);
    ck_assert(feed->origin.cut_short && !feed->error.message);
}

TEST(a_repetitive_text_may_pack_900_to_1_however_long_it_is)
{
    enum { RATIO = 900, FRAMES = 2500 };
    Buffer text = {0};
    buffer_format(&text, "%*s", (int)MEBIBYTES(1), "");
    Random random = random_seeded(0);
    for (size_t i = 0; i < MEBIBYTES(1) / RATIO - 100; i++)
        text.at[i] = (char)random_below(&random, 256);
    Buffer frame = {0};
    append_zstd(&frame, keep_buffer(&text));
    ck_assert_uint_le(frame.count * RATIO, text.count);
    Buffer packed = {0};
    for (int i = 0; i < FRAMES; i++)
        buffer_append(&packed, buffer_text(&frame));
    ARRAY_FREE(&frame);
    Feed *feed = feed_of(keep_buffer(&packed), SIZE_MAX);
    feed->input->position.kind = POSITION_IN_BYTES;
    uint64_t length = 0;
    do {
        length += input_window(feed->input).length;
        feed->input->at = feed->input->end;
    } while (input_more(feed->input));
    ck_assert_uint_eq(length, FRAMES * MEBIBYTES(1));
}

TEST_EACH(a_cut_stream_gives_a_prefix_and_says_so, COUNT_OF(packers))
{
    const Text text = numbered_lines(50);
    Buffer buffer = {0};
    packers[_i](&buffer, text);
    const Text packed = keep_buffer(&buffer);
    for (size_t length = unpackers[_i].magics[0].length; length < packed.length; length++) {
        Feed *feed = feed_of(text_first(packed, length), 5);
        const Text got = input_take_rest(feed->input);
        ck_assert(text_equals(got, text_first(text, got.length)));
        ck_assert(feed->origin.cut_short && !feed->error.message);
    }
}

TEST_EACH(a_damaged_stream_is_refused, COUNT_OF(packers))
{
    Buffer packed = {0};
    packers[_i](&packed, numbered_lines(2000));
    packed.at[packed.count / 2] ^= 0x10;
    Feed *feed = feed_of(keep_buffer(&packed), 4096);
    input_take_rest(feed->input);
    assert_contains(feed->error.message,
                    keep_string(string_format("damaged %s data", unpackers[_i].name)));
}

TEST_EACH(surrogate_pairs_survive_refills, COUNT_OF(steps) * 2)
{
    /* A letter, a pair, a lone surrogate and a newline. */
    static const uint16_t units[] = {0xe9, 0xd83d, 0xdd25, 0xd83d, '\n'};
    const bool big_endian = _i % 2;
    Buffer wide = {0};
    Buffer narrow = {0};
    buffer_append(&wide, text_of(big_endian ? "\xfe\xff" : "\xff\xfe"));
    for (int line = 0; line < 20000; line++) {
        for (size_t i = 0; i < COUNT_OF(units); i++) {
            ARRAY_PUSH(&wide, (char)(units[i] >> (big_endian ? 8 : 0)));
            ARRAY_PUSH(&wide, (char)(units[i] >> (big_endian ? 0 : 8)));
        }
        buffer_append(&narrow, text_of("\xc3\xa9\xf0\x9f\x94\xa5\xef\xbf\xbd\n"));
    }
    Input *input = feed_of(keep_buffer(&wide), steps[_i / 2])->input;
    ck_assert(text_equals(input_take_rest(input), keep_buffer(&narrow)));
}

TEST(the_mark_of_utf8_is_dropped)
{
    ck_assert(text_is(input_take_rest(feed_of(text_of("\xef\xbb\xbfx\n"), 1)->input), "x\n"));
}
