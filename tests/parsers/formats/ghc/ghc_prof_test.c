#include "support/fixture.h"

#define TOTALS                                                           \
    "\ttotal time  = 0.25 secs   (1000 ticks @ 1000 us, 4 processors)\n" \
    "\ttotal alloc = 1,000 bytes  (excludes profiling overheads)\n"
#define ROUNDED TOTALS "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc\n"
#define EXACT TOTALS "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc ticks bytes\n"

static const struct {
    const char *path;
    double ticks, bytes, dot_product_ticks, tolerance;
} samples[] = {
    {"data/ghc-prof/demo-all.prof.gz", 5037, 21704934232, 1235, 0},
    {"data/ghc-prof/demo-detailed.prof", 4229, 21685472600, 1247, 0},
    {"data/ghc-prof/demo.prof", 4238, 21685472600, 4238 * 0.291, 4238 * 0.002},
};

TEST_EACH(samples_have_the_figures_of_their_headers, COUNT_OF(samples))
{
    const Profile *profile = load_file(samples[_i].path);
    ck_assert_str_eq(profile->format, "ghc-prof");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "time"), samples[_i].ticks * 1e6);
    ck_assert_double_eq(grand_total(profile, "alloc"), samples[_i].bytes);
    ck_assert_double_eq_tol(self_of(profile, "Rank.dotProduct", "time") / 1e6,
                            samples[_i].dot_product_ticks, samples[_i].tolerance + 1e-9);
    ck_assert_uint_eq(function_line(profile->symbols, function_of(profile, "Rank.dotProduct")), 40);
}

TEST(a_run_without_ticks_opens_on_allocation)
{
    const Profile *profile = load_file("data/ghc-prof/zero-ticks.prof");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_uint_eq(profile_default_metric(profile), metric_of(profile, "alloc"));
    ck_assert_double_eq(grand_total(profile, "alloc"), 10643832);
}

TEST(a_shortfall_goes_to_rounding)
{
    const Profile *profile = load_text(ROUNDED "a M <no location info> 1 0 0.0 0.0 100.0 100.0\n"
                                               " b M M.hs:1:1 2 5 99.9 99.9 99.9 99.9\n");
    ck_assert_str_eq(stacks_of(profile, "alloc"), "M.a;M.b 999\nM.a;[rounding] 1\n");
    ck_assert_double_eq(grand_total(profile, "time"), 1e9);
    ck_assert_double_eq(self_of(profile, "M.b", "entries"), 5);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(an_excess_scales_the_parts_down)
{
    const Profile *profile = load_text(ROUNDED "a M - 1 0 0.0 0.0 100.0 100.0\n"
                                               " b M - 2 1 50.1 50.1 50.1 50.1\n"
                                               " c M - 3 1 50.1 50.1 50.1 50.1\n");
    ck_assert_str_eq(stacks_of(profile, "alloc"), "M.a;M.b 500\nM.a;M.c 500\n");
}

TEST(old_reports_have_no_source_and_ids_that_touch_the_module)
{
    const Profile *profile = load_text("\ttotal time  = 0.76 secs   (38 ticks @ 20 ms)\n"
                                       "\ttotal alloc = 8 bytes\n"
                                       "COST CENTRE MODULE no. entries %time %alloc %time %alloc\n"
                                       "MAIN MAIN      102 0   0.0   0.0 100.0 100.0\n"
                                       " >>= Word8104975 1 100.0 100.0 100.0 100.0\n");
    ck_assert_str_eq(stacks_of(profile, "time"), "MAIN.MAIN;Word8.>>= 760000000\n");
}

static const char *const cut_reports[] = {
    ROUNDED "a M - 1 0 10.0 10.0 100.0 100.0\n b M - 2 1 50.0 50.0 50.0 50.0\n",
    ROUNDED "a M - 1 0 100.0 100.0 100.0 100.0\n b M - 2 1 0.0",
    EXACT "a M - 1 0 0.0 0.0 100.0 100.0 1000 999\n",
};

TEST_EACH(a_cut_tree_is_incomplete, COUNT_OF(cut_reports))
{
    ck_assert(load_text(cut_reports[_i])->incomplete);
}

TEST(only_lines_inside_the_tree_count_as_skipped)
{
    const Profile *profile = load_text("Hello\n" EXACT "a M - 1 0 0.0 0.0 0.0 0.0 999 999\noops\n"
                                       " b M - 2 0 0.0 0.0 0.0 0.0 1 1\n\nRegards,\n  me");
    ck_assert_str_eq(warnings_of(profile), "test: skipped line 6, which is not ghc-prof\n");
}

TEST(reports_in_one_file_add_up)
{
    const Profile *profile = load_text(EXACT "a M - 1 0 0.0 0.0 0.0 0.0 1000 1000\n" ROUNDED
                                             "a M - 1 0 100.0 100.0 100.0 100.0\n");
    ck_assert_str_eq(stacks_of(profile, "alloc"), "M.a 2000\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(half_a_report_is_refused)
{
    assert_contains(refusal_of(TOTALS), "is incomplete");
    assert_contains(refusal_of("COST CENTRE MODULE no. entries %time %alloc %time %alloc\n"),
                    "test:1: the lines 'total time' and 'total alloc' are missing");
}

TEST(a_long_report_reads_the_same_from_a_file_and_names_its_stray_line)
{
    enum { LINES = 30000, STRAY = 25000 };
    Random random = random_seeded(1);
    Buffer text = {0};
    buffer_append(&text, text_of(EXACT "a M - 1 0 0.0 0.0 100.0 100.0 999 1000\n"));
    double entries = 0;
    for (uint32_t line = 0, depth = 0; line < LINES; line++) {
        depth = 1 + random_below(&random, depth + 1);
        if (line == STRAY)
            buffer_append(&text, text_of(" rounded M - 1 1 0.0 0.0 0.0 0.0\n"));
        buffer_format(&text, "%*sf%u M - 1 %u 0.0 0.0 0.0 0.0 0 0\n", (int)depth, "",
                      random_below(&random, 9), line);
        entries += line;
    }
    buffer_append(&text, text_of(" last M - 1 0 0.0 0.0 0.0 0.0 1 0\n"));
    const Profile *profile = load_file(scratch_file("test", buffer_string(&text)));
    ck_assert_double_eq(grand_total(profile, "entries"), entries);
    ck_assert(strcmp(stacks_of(profile, "entries"), stacks_of(load_text(text.at), "entries")) == 0);
    assert_contains(warnings_of(profile), "line 25005");
    ARRAY_FREE(&text);
}

TEST(cost_centres_of_one_label_are_told_apart_by_line_and_column)
{
    const Profile *profile = load_text(ROUNDED "a M M.hs:1:1-9 1 0 0.0 0.0 100.0 100.0\n"
                                               " go M M.hs:4:5-20 2 1 10.0 10.0 10.0 10.0\n"
                                               " go M M.hs:4:31 3 1 20.0 20.0 20.0 20.0\n"
                                               " go M M.hs:(7,5)-(9,1) 4 1 70.0 70.0 70.0 70.0\n");
    ck_assert_str_eq(
        stacks_of(profile, "alloc"),
        "M.a;M.go (M.hs:4:31) 200\nM.a;M.go (M.hs:4:5) 100\nM.a;M.go (M.hs:7:5) 700\n");
    const Function last = ARRAY_LAST(&profile->symbols->functions);
    ck_assert_uint_eq(last.line, 7);
    ck_assert_uint_eq(last.column, 5);
}

TEST(a_line_without_a_label_goes_where_its_shares_are_due)
{
    const Profile *profile =
        load_text(ROUNDED "a           M      -        1 0  0.0  0.0 100.0 100.0\n"
                          " b          M      M.hs:1:1 2 1 10.0 10.0  70.0  70.0\n"
                          "  c         M      M.hs:2:1 3 1 20.0 20.0  20.0  20.0\n"
                          "            M      M.hs:3:1 4 1 15.0 15.0  40.0  40.0\n"
                          "   d        M      M.hs:4:1 5 1 25.0 25.0  25.0  25.0\n"
                          "            N      N.hs:5:1 6 1 30.0 30.0  30.0  30.0\n");
    ck_assert_str_eq(stacks_of(profile, "alloc"),
                     "M.a;M.b 100\nM.a;M.b;M.(anonymous) 150\nM.a;M.b;M.(anonymous);M.d 250\n"
                     "M.a;M.b;M.c 200\nM.a;N.(anonymous) 300\n");
}

TEST_EACH(the_end_of_a_longer_report_is_ignored_wherever_it_starts, 2)
{
    const char *whole = _i ? EXACT "a M - 1 1 40.0 40.0 100.0 100.0 400 400\n"
                                   " b M - 2 1 60.0 60.0 60.0 60.0 600 600\n"
                           : ROUNDED "a M - 1 1 40.0 40.0 100.0 100.0\n"
                                     " b M - 2 1 60.0 60.0 60.0 60.0\n";
    const char *line =
        _i ? "  old N - 7 5 5.0 5.0 5.0 5.0 50 50\n" : "  old N - 7 5 5.0 5.0 5.0 5.0\n";
    for (const char *rest = line; *rest; rest++) {
        const Profile *profile = load_text(keep_string(string_format("%s%s%s", whole, rest, line)));
        ck_assert_str_eq(stacks_of(profile, "alloc"), "M.a 400\nM.a;M.b 600\n");
        ck_assert_double_eq(grand_total(profile, "entries"), 2);
        assert_contains(warnings_of(profile), "ignored the rest");
    }
}

TEST(the_header_gives_the_facts_of_the_run)
{
    setenv("TZ", "UTC", 1);
    const Profile *profile = load_text(
        "\tFri Jan  2 00:01 1970 Time and Allocation Profiling Report\n"
        "\t   kiln +RTS -p -RTS 9\n" ROUNDED "IDLE IDLE <built-in> 1 0 100.0 100.0 100.0 100.0\n");
    const Recording recording = profile->recordings.at[0];
    ck_assert_str_eq(profile_text(profile, recording.command).at, "kiln +RTS -p -RTS 9");
    ck_assert_double_eq(recording.date, 86460);
    ck_assert_double_eq(recording.interval, 1e6);
    ck_assert(record_is_idle(profile, 0));
}
