#include "support/heaps.h"

#define HEADER "desc: (none)\ncmd: ./kiln 3\ntime_unit: i\n"
#define SNAPSHOT(bytes, kind) "snapshot=0\nmem_heap_B=" bytes "\nheap_tree=" kind "\n"
#define ONE_CALLER(bytes, kind) \
    SNAPSHOT(bytes, kind)       \
    "n1: " bytes " (heap allocation functions)\n n0: " bytes " 0x1: f (a.c:1)\n"

TEST(the_peak_has_the_figures_of_ms_print)
{
    const Profile *profile = load_file("data/massif/orders.massif");
    ck_assert_str_eq(profile->format, "massif");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "peak"), 212704);
    ck_assert_double_eq(self_of(profile, "shop::print_receipt(unsigned long)", "peak"), 99328);
    const FunctionId function = function_of(profile, "_IO_file_doallocate");
    ck_assert_str_eq(function_file(profile->symbols, function).at, "filedoalloc.c");
}

TEST(callers_are_turned_into_stacks)
{
    const Profile *profile = load_text(
        HEADER SNAPSHOT("10", "peak") "n2: 10 (heap allocation functions)\n"
                                      " n1: 9 0x1: f(int) (in /lib/a (1).so)\n"
                                      "  n0: 9 0x2: (below main) (start.c:3)\n"
                                      " n0: 1 in 2 places, all below massif's threshold (1.00%)\n");
    ck_assert_str_eq(stacks_of(profile, "peak"), "(below main);f(int) 9\n[below threshold] 1\n");
}

TEST(the_peak_rules_and_else_the_largest_tree)
{
    const Profile *marked = load_text(HEADER ONE_CALLER("5", "peak") ONE_CALLER("6", "detailed"));
    ck_assert_double_eq(grand_total(marked, "peak"), 5);
    const Profile *unmarked = load_text(HEADER ONE_CALLER("6", "detailed")
                                            ONE_CALLER("5", "detailed") SNAPSHOT("7", "empty"));
    ck_assert_double_eq(grand_total(unmarked, "peak"), 6);
    assert_contains(warnings_of(unmarked), "no snapshot is marked as the peak");
}

TEST(a_cut_snapshot_is_left_out)
{
    const Profile *profile =
        load_text(HEADER ONE_CALLER("5", "detailed") SNAPSHOT("9", "peak") "n1: 9 (heap)\n");
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "peak"), 5);
}

TEST(a_missing_row_is_refused)
{
    assert_contains(refusal_of(HEADER SNAPSHOT("9", "peak") "n1: 9 (heap)\nsnapshot=1\n"),
                    "test:8: expected a row");
}

TEST(an_xtree_report_is_not_taken_for_a_peak)
{
    assert_contains(refusal_of("desc: xtree.produce_report\n" HEADER ONE_CALLER("5", "detailed")),
                    "NAME.kcg");
}

TEST(each_frame_keeps_its_line)
{
    const Profile *profile =
        load_text(HEADER SNAPSHOT("7", "peak") "n2: 7 (heap allocation functions)\n"
                                               " n1: 4 0x1: f (a.c:3)\n"
                                               "  n0: 4 0x2: main (a.c:20)\n"
                                               " n1: 3 0x3: f (a.c:5)\n"
                                               "  n0: 3 0x4: main (a.c:21)\n");
    ck_assert_str_eq(stacks_of(profile, "peak"), "main;f 7\n");
    ck_assert_str_eq(lines_of(profile, "f", "peak"), "3 4 4\n5 3 3\n");
    ck_assert_str_eq(lines_of(profile, "main", "peak"), "20 0 4\n21 0 3\n");
    ck_assert_str_eq(profile_text(profile, profile->recordings.at[0].command).at, "./kiln 3");
}

#define AT(time) "time=" time "\n"

TEST(a_snapshot_without_a_tree_keeps_what_both_its_neighbours_hold)
{
    const Profile *profile =
        load_text(HEADER AT("0") SNAPSHOT("3", "empty") AT("10") ONE_CALLER("5", "detailed")
                      AT("20") SNAPSHOT("8", "empty") AT("30") SNAPSHOT("4", "empty") AT("40")
                          ONE_CALLER("9", "peak"));
    const MetricId live = metric_of(profile, "live");
    ck_assert_int_eq(profile->heaps.at[0].clock, SERIES_INSTRUCTIONS);
    ck_assert_str_eq(stacks_of_tree(tree_of_range(profile, 0, 0, false), live), "[no detail] 3\n");
    ck_assert_str_eq(stacks_of_tree(tree_of_range(profile, 20, 20, false), live),
                     "[no detail] 3\nf 5\n");
    ck_assert_str_eq(stacks_of_tree(tree_of_range(profile, 30, 30, false), live),
                     "[no detail] 4\n");
    ck_assert_double_eq(held_by(tree_of_range(profile, 0, 15, false), "f", "peak"), 5);
}

TEST(milliseconds_are_time)
{
    const Profile *profile =
        load_text("time_unit: i\ntime_unit: ms\n" AT("250") ONE_CALLER("5", "peak"));
    ck_assert_double_eq(profile->heaps.at[0].moments.at[0].time, 250e6);
}
