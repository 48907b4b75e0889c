#include "support/screen.h"

TEST(callers_stand_above_the_subject_and_callees_below)
{
    App *app = screen_of_example("--view sandwich --select parse");
    app_draw(app, 60, 14);
    assert_shows(app, "|main..................................................100%.\n"
                      ">parse................................................60.0%.\n"
                      "|scan.............................66.7%.|copy.....\n");
}

TEST(enter_makes_a_neighbour_the_subject_and_escape_comes_back)
{
    App *app = screen_of_example("--view top");
    press(app, "j<Enter>k");
    assert_contains(row_with(app, ">render"), "71.4%.|parse");
    press(app, "l<Enter>j<Enter>");
    assert_shows(app, ">scan");
    assert_hides(app, "copy");
    press(app, "<Esc>");
    assert_cursor(app, "parse");
    press(app, "<Esc>");
    assert_cursor(app, "copy");
    press(app, "<Esc>");
    assert_shows(app, "[2 Top]");
    assert_cursor(app, "copy");
}

TEST(recursion_counts_once)
{
    App *app = screen_of(load_text("main;f;f;f;leaf 6\nmain;f 2\nmain;other 2\n"),
                         "--view sandwich --select ^f$");
    assert_shows(app, "samples 8 80.0%, self 2");
    assert_shows(app, "1 caller of outermost calls");
    press(app, "k");
    assert_cursor(app, "main");
    assert_shows(app, "samples 8 80.0%");
}

TEST(two_metrics_stand_side_by_side_and_tab_visits_every_pane)
{
    App *app = screen_of_example("--view sandwich --select copy");
    press(app, "c<Tab>");
    assert_contains(row_with(app, ">render"), "71.4%");
    assert_contains(row_with(app, ">render"), "89.5%");
    press(app, "<Tab>");
    ck_assert_int_eq(cell_at(app, "|copy")->style.role, ROLE_ECHO);
    press(app, "cm");
    assert_cursor(app, "copy");
    assert_contains(row_with(app, ">copy"), "95.0%");
}

TEST(a_subject_that_is_filtered_away_gives_way_to_the_heaviest)
{
    App *app = screen_of_example("--view sandwich --select scan");
    press(app, "d");
    assert_cursor(app, "copy");
}

TEST(a_call_graphs_counts_and_self_cost_carry_up_the_callers)
{
    App *app = screen_run("--view sandwich --select ^multiply --metric calls data/gprof/full.txt");
    press(app, "kk");
    assert_cursor(app, "parse_product");
    assert_shows(app, "calls 4.49 M");
}

TEST(a_member_of_a_gprof_cycle_has_callers)
{
    App *app = screen_run("--view sandwich --select parse_product data/gprof/full.txt");
    press(app, "kk");
    assert_cursor(app, "main");
}

TEST(a_dropped_function_without_cost_leaves_a_call_graphs_sandwich)
{
    const char *graph =
        "events: Ir\nfn=main\n1 5\ncfn=idle\ncalls=5 0\n1 0\ncfn=work\ncalls=2 0\n1 0\n";
    App *app =
        screen_of(load_text(graph), "--view sandwich --select main --metric calls --drop ^idle$");
    assert_shows(app, "|work");
    assert_hides(app, "|idle");
}

TEST(a_long_chain_in_a_call_graph_is_followed_to_its_end_and_not_round_again)
{
    enum { LENGTH = 20000 };
    Buffer text = {0};
    buffer_format(&text, "events: Ir\n");
    for (int i = 0; i + 1 < LENGTH; i++)
        buffer_format(&text, "fn=f%d\ncfn=f%d\ncalls=1 1\n1 100\n", i, i + 1);
    buffer_format(&text, "fn=f%d\n1 100\ncfn=f1\ncalls=1 1\n1 50\n", LENGTH - 1);
    App *app = screen_of(load_text(buffer_string(&text)), "--view sandwich --select ^f0$");
    ARRAY_FREE(&text);
    press(app, "G");
    assert_cursor(app, "f19999");
}

TEST(spare_rows_list_the_direct_neighbours_and_a_click_visits_one)
{
    App *app = screen_of_example("--view sandwich --select parse");
    assert_contains(row_with(app, "1 direct caller "), "2 direct callees");
    assert_contains(row_with(app, "100%  main"), "100% main app 66.7% scan");
    point_at(app, PRESS_CLICK, "16.7%  copy");
    assert_shows(app, "2 direct callers");
    press(app, "<Esc>");
    assert_cursor(app, "parse");
}

TEST(callers_too_narrow_to_name_are_listed_however_tall_the_callees)
{
    Buffer text = {0};
    for (int i = 0; i < 100; i++)
        buffer_format(&text, "caller%d;subject %d\n", i, 100 + i);
    buffer_format(&text, "caller0;subject");
    for (int i = 0; i < 40; i++)
        buffer_format(&text, ";f%d", i);
    buffer_format(&text, " 1000\n");
    App *app = screen_of(load_text(buffer_string(&text)), "--view sandwich --select subject");
    ARRAY_FREE(&text);
    press(app, "z");
    assert_shows(app, "3 of 100 direct callers");
    assert_contains(row_with(app, "caller99"), "1.2% caller99");
}

TEST(a_call_graphs_recursion_is_not_drawn_as_another_way_in)
{
    const Profile *profile = load_text("events: Ir\n"
                                       "fn=main\n1 1\ncfn=walk\ncalls=1 1\n1 102\n"
                                       "fn=walk\n1 1\ncfn=again\ncalls=1 1\n1 101\n"
                                       "cfn=leaf\ncalls=1 1\n1 100\n"
                                       "fn=again\n1 1\ncfn=walk\ncalls=1 1\n1 100\n"
                                       "fn=leaf\n1 100\n");
    App *app = screen_of(profile, "--view sandwich --select leaf");
    assert_shows(app, "main");
    assert_hides(app, "again");
    /* As a direct caller, it keeps the file's own figure. */
    assert_contains(screen_row(screen_of(profile, "--view sandwich --select walk"), 3), "again");
}
