#include "support/fixture.h"

#define HEADER "Weight\tSelf Weight\t\tSymbol Name\n"

static const char time_sample[] = "data/written/instruments/time.txt";

TEST(a_time_profile_has_its_self_weights)
{
    const Profile *profile = load_file(time_sample);
    ck_assert_str_eq(profile->format, "instruments");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert(!profile->estimated_tree);
    ck_assert_double_eq(grand_total(profile, "time"), 4e9);
    ck_assert_double_eq(self_of(profile, "kiln::Glaze::mix()", "time"), 699.5e6);
    ck_assert_double_eq(total_of(profile, "-[Shelf stackPots:]", "time"), 750e6);
    ck_assert_double_eq(self_of(profile, "<kiln::Log as core::fmt::Write>::write_str", "time"),
                        5e8);
}

TEST(allocations_have_bytes_and_a_count)
{
    const Profile *profile = load_file("data/written/instruments/allocations.txt");
    ck_assert_double_eq(grand_total(profile, "alloc"), 3 << 20);
    ck_assert_double_eq(self_of(profile, "calloc", "alloc"), 512 << 10);
    ck_assert_double_eq(self_of(profile, "malloc", "allocations"), 1200);
}

TEST(lost_indentation_is_recovered_from_the_weights)
{
    Buffer collapsed = {0};
    for (Text rest = file_bytes(time_sample), line; text_take_line(&rest, &line);) {
        for (Text word; (word = text_take_word(&line)).length;)
            buffer_format(&collapsed, "%.*s%s", TEXT_ARGS(word), line.length ? " " : "\n|\n");
    }
    const Profile *profile = load_bytes(buffer_text(&collapsed));
    ARRAY_FREE(&collapsed);
    ck_assert(profile->estimated_tree);
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(total_of(profile, "main", "time"), 3.5e9);
    assert_contains(stacks_of(profile, "time"), "main;-[Shelf stackPots:];kiln::Glaze::mix() 3");
}

TEST(lost_indentation_without_selves_is_refused)
{
    assert_contains(refusal_of("Bytes Used Count Symbol Name\n2 KB 100% 2 a\n1 KB 50% 1 b\n"),
                    "lost this tree's indentation");
}

static const struct {
    const char *text, *metric;
    double value;
} amounts[] = {
    {"4,93 s", "time", 4.93e9},         {"1,204.5ms", "time", 1204.5e6},
    {"1.204,5ms", "time", 1204.5e6},    {"1\u00a0204,5\u00a0ms", "time", 1204.5e6},
    {"1'204.5 ms", "time", 1204.5e6},   {"0.125 ms", "time", 125e3},
    {"1.50 min", "time", 90e9},         {"7 ns", "time", 7},
    {"96.08 Gc", "cycles", 96.08e9},    {"1,532 cycles", "cycles", 1532},
    {"1.50 GB", "alloc", 1.5 * 0x1p30}, {"48 Bytes", "alloc", 48},
};

TEST_EACH(amounts_come_in_many_units_and_locales, COUNT_OF(amounts))
{
    const char *text = keep_string(
        string_format(HEADER "%s  100,0 %%\t%s\t \tmain\n", amounts[_i].text, amounts[_i].text));
    ck_assert_double_eq(self_of(load_text(text), "main", amounts[_i].metric), amounts[_i].value);
}

static const char *const layouts[] = {
    "Running Time\tSelf (ms)\t\tSymbol Name\n3.0ms 99.9%\t1\t \ts\n2.0ms 66.6%\t2\t \t f(a, b)\n",
    "Running Time,Self,,Symbol Name\n3.0ms 99.9%,1, ,s\n2.0ms 66.6%,2, , f(a, b)\n",
    "Running Time Self (ms) Symbol Name\n3.0ms 99.9% 1 s\n2.0ms 66.6% 2 f(a, b)\n",
    "Weight\tSelf Weight\tSymbol Names\n3.00 ms\u2007100.0%\t1.00 ms\t   s\n"
    "2.00 ms\u2007\u20070.0%\t2.00 ms\t    f(a, b)\n",
    "Weight\tSelf %\tSelf Weight\tSymbol Name\tNote\n3.00 ms\t33%\t1.00 ms\ts\tx\n"
    "2.00 ms\t66%\t2.00 ms\t f(a, b)\tx\n",
    /* Inverted. */
    HEADER "2.00 ms 66.6%\t2.00 ms\t \tf(a, b)\n2.00 ms 66.6%\t0 s\t \t s\n"
           "1.00 ms 33.3%\t1.00 ms\t \ts\n",
};

TEST_EACH(every_layout_reads_alike, COUNT_OF(layouts))
{
    const Profile *profile = load_text(layouts[_i]);
    ck_assert_str_eq(stacks_of(profile, "time"), "s 1000000\ns;f(a, b) 2000000\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(weight_without_rows_is_kept_and_means_a_cut)
{
    const Profile *profile = load_text(HEADER "9 ns 100%\t-\t \ta\n2 ns 22%\t2 ns\t \t b\n");
    ck_assert(profile->incomplete);
    ck_assert_str_eq(stacks_of(profile, "time"), "a;[not listed] 7\na;b 2\n");
}

TEST(a_collapsed_row_is_reported)
{
    const Profile *profile = load_text(HEADER "9 ns 100%\t-\t \ta\n7 ns 78%\t-\t \t b\n"
                                              "2 ns 22%\t2 ns\t \t c\n");
    ck_assert(!profile->incomplete);
    assert_contains(warnings_of(profile), "see [not listed]");
    ck_assert_str_eq(stacks_of(profile, "time"), "a;b;[not listed] 7\na;c 2\n");
}

TEST(mixed_units_are_refused)
{
    assert_contains(refusal_of(HEADER "1 ms 1%\t1 ms\t \ta\n1 Gc 1%\t1 Gc\t \tb\n"),
                    "test:3: this row is in cycles");
}

TEST(allocations_that_would_count_twice_are_refused)
{
    assert_contains(refusal_of("Bytes Used\tCount\t\tSymbol Name\n"
                               "3.00 MB 100.0%\t13\t \t start\n"
                               "3.00 MB 100.0%\t13\t \t main\n"
                               "2.50 MB 83.3%\t12\t \t  malloc\n"),
                    "indentation is damaged");
}
