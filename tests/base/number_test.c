#include "base/number.h"
#include "support/test.h"

#include <math.h>

static void append_digits(Buffer *text, Random *random)
{
    for (uint32_t count = 1 + random_below(random, 20); count; count--)
        ARRAY_PUSH(text, (char)('0' + random_below(random, 10)));
}

TEST(decimals_round_as_strtod_does)
{
    Random random = random_seeded(1);
    Buffer text = {0};
    for (int i = 0; i < 5000; i++) {
        buffer_set(&text, text_of(i % 5 ? "" : "-"));
        append_digits(&text, &random);
        if (i % 2) {
            ARRAY_PUSH(&text, '.');
            append_digits(&text, &random);
        }
        if (i % 7 == 0)
            buffer_format(&text, "e%+d", i % 40 - 20);
        double value;
        ck_assert_msg(number_parse(buffer_text(&text), &value) &&
                          value == strtod(buffer_string(&text), NULL),
                      "%.*s", TEXT_ARGS(buffer_text(&text)));
    }
    ARRAY_FREE(&text);
}

TEST(words_and_halves_of_numbers_are_none)
{
    static const char *const others[] = {"", "-", ".", "nan", "inf", "0x10", "1e", "1 2"};
    double value;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(!number_parse(text_of(others[i]), &value), "%s", others[i]);
}

TEST(integers_that_do_not_fit_are_left_alone)
{
    uint64_t value;
    Text text = text_of(" 18446744073709551615 18446744073709551616");
    ck_assert(number_take_unsigned(&text, &value) && value == UINT64_MAX);
    ck_assert(!number_take_unsigned(&text, &value) && text_starts(text, " 1844"));
    text = text_of("0xFf 10000000000000000");
    ck_assert(number_take_hex(&text, &value) && value == 255);
    ck_assert(!number_take_hex(&text, &value));
}

TEST(casts_saturate)
{
    ck_assert_int_eq(number_to_int64(1e30), INT64_MAX);
    ck_assert_int_eq(number_to_int64(-INFINITY), INT64_MIN);
    ck_assert_int_eq(number_to_int64(NAN), 0);
    ck_assert_uint_eq(number_to_uint32(-1), 0);
    ck_assert_uint_eq(number_to_uint32(1e10), UINT32_MAX);
}
