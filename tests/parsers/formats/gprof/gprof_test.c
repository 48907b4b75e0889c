#include "support/fixture.h"

#define FLAT_HEADING                                        \
    "  %   cumulative   self              self     total\n" \
    " time   seconds   seconds    calls  ms/call  ms/call  name\n"
#define GRAPH_HEADING "index % time    self  children    called     name\n"
#define RULE "-----------------------------------------------\n"

static const char *const reports[] = {"data/gprof/full.txt", "data/gprof/flat.txt",
                                      "data/gprof/graph.txt"};

TEST_EACH(each_part_of_a_report_gives_the_same_selves_and_calls, COUNT_OF(reports))
{
    const Profile *profile = load_file(reports[_i]);
    ck_assert_str_eq(profile->format, "gprof");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "time"), 750e6);
    ck_assert_double_eq(self_of(profile, "multiply", "time"), 330e6);
    ck_assert_double_eq(self_of(profile, "parse_sum", "calls"), 3005000);
    ck_assert_double_eq(self_of(profile, "power", "calls"), 1000000);
    ck_assert_double_eq(self_of(profile, "write_expression", "calls"), 1);
}

TEST(the_call_graph_gives_totals_and_a_tree)
{
    const Profile *profile = load_file("data/gprof/full.txt");
    ck_assert(profile->estimated_tree);
    ck_assert_double_eq(total_of(profile, "main", "time"), 750e6);
    ck_assert_double_eq(total_of(profile, "power", "time"), 270e6);
    ck_assert_double_eq(total_of(profile, "parse_sum", "time"), 610e6);
    assert_contains(stacks_of(profile, "time"),
                    "main;parse_sum;parse_product;parse_atom;parse_number 190000000\n");
}

TEST(the_flat_profile_rules_and_may_come_last)
{
    const Profile *profile =
        load_text(GRAPH_HEADING "  <spontaneous>\n"
                                "[1] 100.0 0.10 0.00  .main [1]\n\n" RULE "\f\n" FLAT_HEADING
                                " 75.0 0.30 0.30   mcount (41)\n"
                                " 25.0 0.40 0.10   .main [1]\n");
    ck_assert_str_eq(stacks_of(profile, "time"), ".main 100000000\nmcount 300000000\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(half_samples_add_up_to_the_cumulative_column)
{
    const Profile *profile = load_text(FLAT_HEADING " 50.00 0.01 0.01 a\n"
                                                    " 25.00 0.02 0.01 b\n"
                                                    " 25.00 0.02 0.01 c\n");
    ck_assert_str_eq(stacks_of(profile, "time"), "a 10000000\nb 5000000\nc 5000000\n");
}

TEST(thousands_of_cycles_are_scaled)
{
    const Profile *profile = load_text("     cumulative  self          cycles cycles\n"
                                       "  %    cycles  cycles   calls   /call  /call  name\n"
                                       "         (K)     (K)             (K)    (K)\n"
                                       "100.00  15.25   15.25      10    1.52   1.52  f\n");
    ck_assert_int_eq(profile->metrics[0].unit, UNIT_CYCLES);
    ck_assert_double_eq(self_of(profile, "f", "cycles"), 15250);
}

TEST(rows_for_lines_add_up_to_their_function)
{
    const Profile *profile = load_text(FLAT_HEADING " 75.00 0.03 0.03 f(int) (a.c:12 @ 4011d6)\n"
                                                    " 25.00 0.04 0.01 f(int) (a.c:14 @ 4011f0)\n");
    ck_assert_str_eq(stacks_of(profile, "time"), "f(int) 40000000\n");
    ck_assert_str_eq(lines_of(profile, "f(int)", "time"),
                     "a.c:12 30000000 30000000\na.c:14 10000000 10000000\n");
}

TEST(totals_by_line_come_from_the_tree)
{
    const Profile *profile =
        load_text(FLAT_HEADING "100.00 0.03 0.03 f (a.c:12 @ 11d6)\n" GRAPH_HEADING
                               "[1] 0.0 0.00 0.00 main (a.c:20 @ 1200) [1]\n"
                               "        0.00 0.00 1/1 f (a.c:11 @ 11d0) [2]\n" RULE
                               "[2] 0.0 0.00 0.00 1 f (a.c:11 @ 11d0) [2]\n" RULE);
    ck_assert_double_eq(total_of(profile, "main", "time"), 30e6);
}

TEST(destructors_of_one_name_count_once)
{
    const Profile *profile = load_text(GRAPH_HEADING "[1] 50.0 1.00 0.00   main [1]\n" RULE
                                                     "[2] 50.0 0.25 0.75 1 A::~A() [2]\n"
                                                     "         0.75 0.00 1/1 A::~A() [3]\n" RULE
                                                     "[3] 37.5 0.75 0.00 1 A::~A() [3]\n" RULE);
    ck_assert_double_eq(total_of(profile, "A::~A()", "time"), 1e9);
}

TEST(a_report_that_is_cut_short_says_so)
{
    ck_assert(load_text(FLAT_HEADING " 60.00 0.06 0.06 a\n")->incomplete);
    ck_assert(load_text(GRAPH_HEADING "[1] 100.0 0.10 0.00 main [1]\n")->incomplete);
    ck_assert(load_text(GRAPH_HEADING "[1] 100.0 0.10 0.10 main [1]\n"
                                      "          0.10 0.00 1/1 f [2]\n" RULE)
                  ->incomplete);
}

TEST(a_damaged_row_is_reported)
{
    assert_contains(warnings_of(load_text(FLAT_HEADING " 99.00 0.99 0.99 a\n 1.00 1.x0 0.01 b\n")),
                    "skipped line 4");
}

TEST(a_report_without_rows_is_refused)
{
    assert_contains(refusal_of(" no time accumulated\n" FLAT_HEADING), "empty");
}

TEST(a_caller_without_an_entry_keeps_its_calls)
{
    const Profile *profile = load_text(GRAPH_HEADING "       0.10 0.00 1/4 main [70]\n"
                                                     "       0.30 0.00 3/4 glaze [2]\n"
                                                     "[1] 100.0 0.40 0.00 4 fire [1]\n" RULE
                                                     "[2]  75.0 0.00 0.30 glaze [2]\n"
                                                     "       0.30 0.00 3/4 fire [1]\n" RULE);
    ck_assert_str_eq(stacks_of(profile, "calls"), "glaze;fire 3\nmain;fire 1\n");
    ck_assert_double_eq(total_of(profile, "main", "time"), 100e6);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(a_long_index_is_cut_off)
{
    const Profile *profile = load_text(GRAPH_HEADING "[12345 50.0 0.10 0.00 1 f [12345]\n" RULE
                                                     "[12345 50.0 0.10 0.00 1 g [123456]\n" RULE);
    ck_assert_str_eq(stacks_of(profile, "calls"), "f 1\ng 1\n");
}

TEST(static_functions_of_one_name_stay_apart_when_their_files_are_printed)
{
    const Profile *profile = load_text(FLAT_HEADING " 75.00 0.03 0.03 3 1.0 1.0 step (a.c:4)\n"
                                                    " 25.00 0.04 0.01 1 1.0 1.0 step (b.c:9)\n");
    ck_assert_str_eq(stacks_of(profile, "calls"), "step (a.c:4) 3\nstep (b.c:9) 1\n");
}
