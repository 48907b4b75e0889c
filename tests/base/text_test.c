#include "base/scan.h"
#include "base/unicode.h"
#include "support/test.h"

TEST(taking_parts_shortens_the_text)
{
    Text text = text_of(" a b;c  d \r\nlast");
    Text line;
    ck_assert(text_take_line(&text, &line) && text_is(text, "last"));
    ck_assert(text_is(text_take_word(&line), "a"));
    ck_assert(text_is(text_take_last_word(&line), "d"));
    ck_assert(text_is(text_take_until(&line, ';'), " b") && text_is(line, "c  "));
    ck_assert(text_take_line(&text, &line) && !text_take_line(&text, &line));
    ck_assert(text_is(text_base_name(text_of("C:\\src/a\\b.c")), "b.c"));
}

TEST(texts_sort_by_unsigned_bytes_then_length)
{
    ck_assert_int_lt(text_compare((Text){0}, text_of("a")), 0);
    ck_assert_int_lt(text_compare(text_of("a"), text_of("ab")), 0);
    ck_assert_int_gt(text_compare(text_of("\xff"), text_of("ab")), 0);
}

TEST_EACH(scans_by_the_block_agree_with_scans_by_the_byte, 20)
{
    enum { LONGEST = 5000 };
    Random random = random_seeded(_i);
    char a[LONGEST];
    char b[LONGEST];
    const size_t length = 1 + random_below(&random, LONGEST);
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        a[i] = b[i] = _i % 2 || random_below(&random, 2) ? '\n' : 'x';
        count += a[i] == '\n';
    }
    const size_t changed = random_below(&random, length);
    b[changed] = '!';
    ck_assert_uint_eq(text_count_char((Text){a, length}, '\n'), count);
    ck_assert_uint_eq(text_common_prefix((Text){a, length}, (Text){b, length}), changed);
    ck_assert_uint_eq(text_common_suffix((Text){a, length}, (Text){b, length}),
                      length - changed - 1);
}

TEST(every_set_of_lanes_becomes_its_bits)
{
    for (uint32_t bits = 0; bits < 1 << SCAN_WIDTH; bits++) {
        ScanBytes lanes = {0};
        for (int lane = 0; lane < SCAN_WIDTH; lane++)
            lanes[lane] = bits >> lane & 1 ? -1 : 0;
        if (scan_hits(lanes) != bits || scan_hits_portably(lanes) != bits)
            ck_abort_msg("wrong for %#x", bits);
    }
}

TEST(a_bad_or_dangerous_character_costs_only_itself)
{
    const Text text = text_of("a\tb\x1b\xc2\x9b\xff\u00e9\xe2\x82");
    Buffer shown = {0};
    unicode_append_printable(&shown, text);
    ck_assert_str_eq(buffer_string(&shown), "a b\ufffd\ufffd\ufffd\u00e9\ufffd");
    shown.count = 0;
    unicode_append_valid(&shown, text);
    ck_assert_str_eq(buffer_string(&shown), "a\tb\x1b\xc2\x9b\ufffd\u00e9\ufffd");
    ARRAY_FREE(&shown);
}

TEST(wide_characters_take_two_columns_and_accents_none)
{
    ck_assert_uint_eq(unicode_text_width(text_of("e\u0301\u6f22")), 3);
}

TEST(digits_are_read_up_to_any_other_byte)
{
    for (size_t length = 0; length <= SCAN_DIGITS; length++) {
        for (int stop = 0; stop <= UINT8_MAX; stop++) {
            char text[] = "9081726354";
            text[length] = (char)(is_digit((char)stop) ? ',' : stop);
            uint64_t value;
            ck_assert_uint_eq(scan_digits(text, &value), length);
            ck_assert(!length || value == strtoull(text, NULL, 10));
        }
    }
}
