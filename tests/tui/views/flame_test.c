#include "support/screen.h"
#include "tui/terminal/theme.h"

TEST(the_first_screen_is_a_left_heavy_icicle)
{
    App *app = screen_of_example("");
    app_draw(app, 60, 12);
    assert_shows(app, "[time 100 ns] alloc 100 B\n"
                      "[1 Flame] 2 Top  3 Sandwich  4 Tree  5 Timeline  6 Heap\n"
                      ">main..................................................100%.\n"
                      "|parse........................60.0%.|render.....30.0%.|log..\n"
                      "|scan.............40.0%.|copy.      |copy....25.0%.\n");
    assert_shows(app, "- main  app --");
    assert_contains(screen_row(app, -1), " Enter zoom ");
}

TEST(arrows_walk_the_frames_and_down_retraces_the_way_up)
{
    App *app = screen_of_example("");
    press(app, "<Down><Down>");
    assert_cursor(app, "scan");
    press(app, "ll");
    assert_shows(app, "time 25 ns 25.0%, self 25 ns   alloc 85 B 85.0%, self 85 B");
    ck_assert_int_eq(cell_at(app, ">copy")->style.role, ROLE_CURSOR);
    press(app, "k");
    assert_cursor(app, "render");
    press(app, "kkjj");
    assert_shows(app, "time 25 ns");
    press(app, "g*");
    assert_cursor(app, "scan");
}

TEST(enter_zooms_and_escape_goes_back_but_never_quits)
{
    App *app = screen_of_example("");
    press(app, "jl<Enter>");
    assert_hides(app, "|parse");
    ck_assert_int_eq(cell_at(app, "|main")->style.role, ROLE_FADED);
    press(app, "j<Enter><Esc>");
    assert_hides(app, "|parse");
    press(app, "<Esc>");
    assert_shows(app, "|parse");
    press(app, "<Enter>k<Enter>0<Esc><Esc>");
    assert_shows(app, "|parse");
    ck_assert_int_eq(app->request, REQUEST_NOTHING);
}

/* Walks the children of the zoomed frame from the cursor on, opening every block. */
static void visit_row(App *app, Dict *seen)
{
    for (int zooms = 0;;) {
        if (app_selection(app, false).frame_count > 1) {
            zooms++;
            press(app, "<Enter>");
            continue;
        }
        dict_intern(seen, text_of(cursor_name(app)));
        while (!app_view(app)->act(app_state(app), &app->session, ACTION_RIGHT)) {
            if (!zooms--)
                return;
            press(app, "<Esc>");
        }
        app_draw(app, app->grid.width, app->grid.height);
    }
}

TEST_EACH(every_narrow_frame_can_be_reached, 3)
{
    enum { SIBLINGS = 700 };
    Random random = random_seeded(_i);
    Buffer text = {0};
    for (int i = 0; i < SIBLINGS; i++)
        buffer_format(&text, "main;f%d %u\n", i, 1U << random_below(&random, 1 + 10 * (size_t)_i));
    App *app = screen_of(load_text(buffer_string(&text)), _i == 1 ? "--by-name" : "");
    Dict seen = {0};
    press(app, "jhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhh");
    visit_row(app, &seen);
    ck_assert_uint_eq(dict_count(&seen), SIBLINGS);
    dict_free(&seen);
    ARRAY_FREE(&text);
}

TEST(a_deep_stack_scrolls_in_every_view_that_has_depth)
{
    Buffer text = {0};
    for (int i = 0; i < 3000; i++)
        buffer_format(&text, "%sf%d", i ? ";" : "", i);
    buffer_format(&text, " 1\n");
    App *app = screen_of(load_text(buffer_string(&text)), "");
    press(app, "z<PgDn>");
    assert_hides(app, "|f0.");
    press(app, "G");
    assert_shows(app, ">f2999");
    press(app, "3g");
    assert_shows(app, ">f0.");
    press(app, "4*");
    assert_contains(row_with(app, ">"), "f2999");
    ARRAY_FREE(&text);
}

TEST(another_metric_keeps_the_frame_even_where_it_has_no_width)
{
    App *app = screen_of_example("");
    press(app, "jjm");
    assert_shows(app, "[alloc 100 B]");
    assert_contains(screen_row(app, 3), "|render.");
    assert_cursor(app, "scan");
    press(app, "m");
    assert_shows(app, ">scan");
}

TEST(two_metrics_share_one_cursor_and_one_zoom)
{
    App *app = screen_of_example("");
    press(app, "cjl");
    const Cell *cursor = cell_at(app, ">render");
    const Cell *echo = cell_at(app, "|render");
    ck_assert_int_eq(echo->style.role, ROLE_ECHO);
    ck_assert_int_gt(echo - cursor, app->grid.width);
    press(app, "<Enter>");
    assert_hides(app, "|parse");
    app_draw(app, 200, 24);
    ck_assert_int_lt(cell_at(app, "|render") - cell_at(app, ">render"), app->grid.width);
}

TEST(the_user_can_choose_the_pair)
{
    App *app = screen_run("data/ghc-json/demo.prof.json");
    press(app, "Centr<Enter>");
    assert_shows(app, "- entries 9.69 M -");
    press(app, "Malloc<Enter>");
    assert_shows(app, "- alloc 20.2 GiB -");
    assert_hides(app, "- time");
}

TEST(a_click_selects_a_second_zooms_and_the_right_button_goes_back)
{
    App *app = screen_of_example("");
    point_at(app, PRESS_CLICK, "render");
    assert_cursor(app, "render");
    assert_shows(app, "|parse");
    point_at(app, PRESS_CLICK, "render");
    assert_hides(app, "|parse");
    point_at(app, PRESS_RIGHT_CLICK, "render");
    assert_shows(app, "|parse");
    point_at(app, PRESS_CLICK, "alloc");
    point_at(app, PRESS_CLICK, "2 Top");
    assert_shows(app, "[alloc 100 B]");
    assert_shows(app, "[2 Top]");
}

TEST(the_wheel_scrolls_without_moving_the_cursor)
{
    App *app = screen_run("data/ghc-json/demo.prof.json");
    app_draw(app, 80, 12);
    point_at(app, PRESS_WHEEL_DOWN, "Main.main");
    assert_contains(screen_row(app, 2), "Main.main");
    assert_cursor(app, "MAIN.MAIN");
}

TEST(space_shows_the_whole_name_with_exact_figures_and_the_stack)
{
    App *app = screen_run("data/ghc-json/demo.prof.json --select dotProduct");
    press(app, " ");
    assert_shows(app, "programs/search/Rank.hs:40");
    assert_shows(app, "(1297000000 nanoseconds)");
    assert_shows(app, "Rank.spreadRank");
}

TEST_EACH(the_cursor_and_matches_look_like_no_frame_in_any_set_of_colours, COLOURS_256 + 1)
{
    App *app = screen_run("data/ghc-json/demo.prof.json");
    const Look cursor = theme_look(STYLE(CURSOR), (Colours)_i);
    const Look faded = theme_look(STYLE(FADED), (Colours)_i);
    ARRAY_EACH (cell, &app->grid.cells) {
        if (cell->style.role != ROLE_FRAME)
            continue;
        const Look frame = theme_look(cell->style, (Colours)_i);
        const Look match = theme_look((Style){ROLE_MATCH, cell->style.swatch}, (Colours)_i);
        ck_assert(_i ? frame.paper != cursor.paper : frame.attributes != cursor.attributes);
        ck_assert(_i ? match.paper != faded.paper : match.attributes != faded.attributes);
    }
}

TEST(where_two_tools_disagree_on_the_roots_the_function_links_the_metrics)
{
    App *app = screen_run("--select ^plan$ data/v8-cpuprofile/routes.cpuprofile "
                          "data/v8-heapprofile/routes.heapprofile");
    assert_shows(app, "alloc 2.69 MiB");
    press(app, "mm");
    assert_cursor(app, "plan");
    assert_contains(row_with(app, ">plan"), "95.2%");
    assert_shows(app, "time 281 ms");
}

TEST(the_heaviest_path_does_not_leave_a_frame_that_spends_nearly_all_itself)
{
    App *app = screen_of(load_text("main;work 999\nmain;work;interrupt 1\n"), "");
    press(app, "**");
    assert_cursor(app, "work");
}
