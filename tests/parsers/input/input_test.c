#include "parsers/input/bounds.h"
#include "parsers/input/decode.h"
#include "support/fixture.h"

#define ZLIB_CONST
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

static void (*const packers[])(Buffer *, Text) = {append_gzip, append_zstd};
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
    Feed *feed = feed_of(packed_in_two(_i % 2, text), steps[_i / 2]);
    ck_assert(text_equals(input_take_rest(feed->input), text));
    ck_assert(!feed->origin.cut_short && !feed->error.message);
}

TEST_EACH(a_cut_stream_gives_a_prefix_and_says_so, COUNT_OF(packers))
{
    const Text text = numbered_lines(50);
    Buffer buffer = {0};
    packers[_i](&buffer, text);
    const Text packed = keep_buffer(&buffer);
    for (size_t length = 4; length < packed.length; length++) {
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
    assert_contains(feed->error.message, _i ? "damaged zstd data" : "damaged gzip data");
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
