#include "report/units.h"
#include "support/test.h"

#include <stdio.h>

static const struct {
    double value;
    Unit unit;
    const char *text;
} values[] = {
    {0, UNIT_BYTES, "0"},
    {798e6, UNIT_NANOSECONDS, "798 ms"},
    {999.6e6, UNIT_NANOSECONDS, "1.00 s"},
    {9.996e9, UNIT_NANOSECONDS, "10.0 s"},
    {1200e9, UNIT_NANOSECONDS, "20.0 min"},
    {512, UNIT_BYTES, "512 B"},
    {1921672664, UNIT_BYTES, "1.79 GiB"},
    {96.08e9, UNIT_CYCLES, "96.1 Gc"},
    {99999, UNIT_COUNT, "99999"},
    {50.9e6, UNIT_COUNT, "50.9 M"},
    {1.25, UNIT_COUNT, "1.25"},
    {(0.1 + 0.2) * 10, UNIT_COUNT, "3"},
    {3.001, UNIT_COUNT, "3.00"},
    {0.004, UNIT_COUNT, "0.004"},
    {-2048, UNIT_BYTES, "-2.00 KiB"},
};

TEST_EACH(values_have_three_digits, COUNT_OF(values))
{
    const Human human = human_value(values[_i].value, values[_i].unit);
    ck_assert_str_eq(human.text, values[_i].text);
}

static void assert_reads(Human human, const char *expected)
{
    ck_assert_str_eq(human.text, expected);
}

TEST(a_share_never_rounds_to_nothing_or_everything)
{
    assert_reads(human_share(0), "0%");
    assert_reads(human_share(1e-5), "<0.1%");
    assert_reads(human_share(0.267), "26.7%");
    assert_reads(human_share(0.99999), "99.9%");
    assert_reads(human_share(1), "100%");
}

TEST(changes_have_a_sign_unless_they_are_zero)
{
    assert_reads(human_change(3e6, UNIT_NANOSECONDS), "+3.00 ms");
    assert_reads(human_change(0, UNIT_NANOSECONDS), "0");
    assert_reads(human_share_change(-0.125), "-12.5%");
    assert_reads(human_share_change(0), "0%");
}

TEST(exact_values_have_the_digits_of_printf)
{
    assert_reads(exact_value(0.1 + 0.2), "0.3");
    assert_reads(exact_value(0x1p64), "1.84467440737096e+19");
    Random random = random_seeded(1);
    for (int shift = 0; shift < 43; shift++) {
        const long long value =
            ((long long)random_below(&random, 1 << 20) << shift) * (shift % 3 - 1);
        char expected[32];
        snprintf(expected, sizeof expected, "%lld", value);
        assert_reads(exact_value((double)value), expected);
    }
}
