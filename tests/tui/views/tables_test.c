/* Top and Tree. */
#include "support/screen.h"

TEST(top_has_both_metrics_on_one_row_heaviest_self_first)
{
    App *app = screen_of_example("--view top");
    assert_cursor(app, "scan");
    app_draw(app, 160, 24);
    assert_contains(row_with(app, "copy"), "35 ns 35.0% 35 ns 35.0% 95 B 95.0% 95 B 95.0% ###");
    assert_contains(row_with(app, "parse"), "10 ns 10.0% 60 ns 60.0% 0 0% 10 B 10.0% ");
}

TEST(each_column_sorts_and_the_name_comes_last)
{
    static const char *const first_rows[] = {"main", "copy", "main", "copy"};
    static const char *const labels[] = {"vtotal", "vself", "vtotal", "vfunction"};
    App *app = screen_of_example("--view top");
    app_draw(app, 160, 24);
    for (size_t i = 0; i < COUNT_OF(first_rows); i++) {
        press(app, "s");
        assert_cursor(app, first_rows[i]);
        assert_shows(app, labels[i]);
    }
    press(app, "SS");
    assert_shows(app, "vself");
    point_at(app, PRESS_CLICK, "total");
    assert_cursor(app, "main");
}

TEST(another_metric_keeps_the_sorted_column_and_the_selection)
{
    App *app = screen_of_example("--view top");
    press(app, "sjm");
    assert_shows(app, "vtotal");
    assert_contains(screen_row(app, 4), "main");
    assert_cursor(app, "parse");
}

TEST(a_key_that_changes_no_order_leaves_the_cursor_alone)
{
    App *app = screen_of(load_text("a 2\nb 1\n"), "--view top");
    press(app, "jc");
    assert_shows(app, "one metric");
    press(app, "%");
    assert_shows(app, "no base");
    assert_cursor(app, "b");
}

TEST(comparing_puts_what_allocates_more_than_it_costs_first_and_the_opposite_next)
{
    App *app = screen_of_example("--view top");
    press(app, "c");
    assert_contains(screen_row(app, 4), "+60.0% copy");
    assert_contains(screen_row(app, 5), "-40.0% scan");
    press(app, "m");
    assert_contains(screen_row(app, 4), "+60.0% copy");
}

TEST(a_second_click_on_a_row_opens_its_sandwich)
{
    App *app = screen_of_example("--view top");
    point_at(app, PRESS_CLICK, "render");
    point_at(app, PRESS_CLICK, "render");
    assert_shows(app, "[3 Sandwich]");
    assert_cursor(app, "render");
}

TEST(a_call_graph_is_exact_in_top_and_marked_as_estimated_elsewhere)
{
    App *app = screen_run("data/gprof/full.txt --view top");
    assert_contains(row_with(app, "multiply"), "330 ms");
    assert_contains(row_with(app, "multiply"), "5.49 M");
    assert_hides(app, "estimated");
    press(app, "1");
    assert_shows(app, "estimated");
}

TEST(tree_rows_open_and_close)
{
    App *app = screen_of_example("--view tree");
    assert_shows(app, "v parse");
    assert_shows(app, "+ render");
    press(app, "jh");
    assert_hides(app, "scan");
    press(app, "j<Enter>l");
    assert_contains(row_with(app, "copy"), "25 ns 25.0%");
    assert_cursor(app, "copy");
    press(app, "0");
    assert_hides(app, "render");
    press(app, "*");
    assert_cursor(app, "scan");
}

TEST(an_inverted_tree_starts_at_the_leaves)
{
    App *app = screen_of_example("--view tree");
    press(app, "ijll");
    assert_contains(row_with(app, "v copy"), "35 ns 35.0%");
    assert_cursor(app, "render");
    assert_shows(app, "time 25 ns 25.0%   alloc 85 B");
}

TEST(a_tree_keeps_its_open_rows_through_a_filter_and_sorts_by_the_gap)
{
    App *app = screen_of_example("--view tree");
    press(app, "Gkl/scan<Enter>d");
    assert_shows(app, "v render");
    press(app, "c");
    assert_contains(screen_row(app, 6), "+40.0%  v render");
}

TEST(tree_leaves_the_trunk_closed_when_the_selection_lies_elsewhere)
{
    const Profile *profile = load_text("main;parse;scan 9\nmain;log;write 1\n");
    assert_shows(screen_of(profile, "--view tree --select main"), "scan");
    App *app = screen_of(profile, "--view tree --select write");
    assert_cursor(app, "write");
    assert_hides(app, "scan");
}

TEST(top_shows_allocation_beside_time_though_the_program_mostly_waits)
{
    const Profile *profile =
        sketch("test", "time wait alloc", "main;work=5 0 64\nmain;sleep=0 90 0");
    assert_contains(screen_row(screen_of(profile, "--view top"), 2), "alloc");
    assert_contains(screen_row(screen_of(profile, "--view tree"), 2), "wait");
}
