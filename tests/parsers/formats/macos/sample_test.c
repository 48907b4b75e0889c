#include "support/fixture.h"

static const char sample[] = "data/written/sample/kiln.txt";

TEST(selves_equal_the_table_of_stack_tops)
{
    const Profile *profile = load_file(sample);
    ck_assert_str_eq(profile->format, "sample");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "samples"), 1000);
    ck_assert_double_eq(self_of(profile, "kiln::Oven::fire(kiln::Batch const&)", "samples"), 120);
    ck_assert_double_eq(self_of(profile, "diffuse_heat", "time"), 580e6);
    ck_assert_double_eq(total_of(profile, "main", "samples"), 500);
}

TEST(threads_modules_and_lines_are_kept)
{
    const Profile *profile = load_file(sample);
    ck_assert_uint_eq(thread_count(profile), 2);
    ck_assert_str_eq(thread_name(profile, 1).at, "Thread_7002: thermostat");
    const FunctionId function = function_of(profile, "diffuse_heat");
    ck_assert_str_eq(function_module(profile->symbols, function).at, "kiln");
    ck_assert_str_eq(function_file(profile->symbols, function).at, "heat.c");
    ck_assert_uint_eq(function_line(profile->symbols, function), 9);
}

TEST(a_graph_without_its_header_has_samples_alone)
{
    const Profile *profile =
        load_text("Call graph:\n 3 Thread_1\n + 3 f (.llvm.7)  (in a) + 1\n\n");
    ck_assert_uint_eq(profile->metric_count, 1);
    ck_assert_str_eq(stacks_of(profile, "samples"), "f 3\n");
}

TEST(a_cut_report_is_incomplete_or_refused)
{
    const Text text = file_bytes(sample);
    ck_assert(load_bytes(text_between(text.at, text_find(text, "_heat")))->incomplete);
    assert_contains(refusal_of_bytes(text_between(text.at, text_find(text, "Call graph"))),
                    "ends before its call graph");
}

TEST(the_header_gives_the_date_in_its_own_zone)
{
    const Profile *profile = load_text("Analysis of sampling kiln (pid 1) every 2 milliseconds\n"
                                       "Date/Time:       1970-01-02 02:00:05.250 +0200\n"
                                       "Call graph:\n    3 Thread_1\n      3 main  (in kiln)\n\n");
    ck_assert_double_eq(profile->recordings.at[0].date, 86405);
    ck_assert_double_eq(profile->recordings.at[0].interval, 2e6);
}
