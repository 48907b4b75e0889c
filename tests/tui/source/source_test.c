#include "support/screen.h"
#include "support/shell.h"

#include <sys/stat.h>

TEST(the_pane_opens_on_the_hottest_line_with_its_cost)
{
    App *app = screen_run("data/pprof/cpu.pb.gz --source-path data/programs --view top");
    press(app, "v");
    assert_contains(row_with(app, "return (hash ^"), "490 ms 490 ms 52.1% #### 15");
    press(app, "<Tab>jje");
    assert_cursor(app, "main.mix");
    ck_assert_int_eq(app->request, REQUEST_EDIT);
    ck_assert_uint_eq(app->request_line, 17);
    ck_assert_str_eq(buffer_string(&app->request_text),
                     keep_string(realpath("data/programs/server.go", NULL)));
}

TEST(the_wheel_scrolls_the_pane_that_it_is_over)
{
    App *app = screen_run("data/pprof/cpu.pb.gz --source-path data/programs --view top");
    press(app, "v");
    const size_t top = app->source.scroller.top;
    point_at(app, PRESS_WHEEL_DOWN, "return (hash ^");
    ck_assert_uint_gt(app->source.scroller.top, top);
    assert_cursor(app, "main.mix");
}

TEST_EACH(sources_are_found_beside_the_profile_and_beside_its_directory, 2)
{
    scratch_file(_i ? "project/src/a.c" : "project/build/src/a.c", "one\n\ttwo();\n");
    App *app = screen_run(scratch_file(
        "project/build/out", "events: Ir\nfl=/elsewhere/src/a.c\nfn=f\n2 70\n\ntotals: 70\n"));
    press(app, "v");
    ck_assert_str_eq(row_with(app, "two"), "70 70 100% #### 2 two();");
}

TEST(only_a_regular_file_is_opened)
{
    const char *fifo = scratch_file("fifo.c", NULL);
    ck_assert_int_eq(mkfifo(fifo, S_IRWXU), 0);
    const char *const paths[] = {fifo, "/dev/zero", "/dev/tty", "/", "/proc/self/status"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        App *app =
            screen_of(sketch("x", "time", keep_string(string_format("f||%s=1", paths[i]))), "");
        press(app, "ve");
        assert_shows(app, "Not found; try --source-path");
        ck_assert_int_eq(app->request, REQUEST_NOTHING);
    }
}

static const char program[] =
    "int f() {\n  cheap();\n  dear();\n  own();\n}\nint dear() {\n  spin();\n}\n";
static const char graph[] =
    "events: Ir\nfl=/build/src/a.c\nfn=f\n2 5\n4 30\n3 1\ncfn=dear\ncalls=1 6\n3 60\n"
    "fi=/build/src/b.h\n9 4\nfe=/build/src/a.c\nfn=dear\n7 60\n\ntotals: 100\n";

static const char *graph_beside_source(void)
{
    scratch_file("src/a.c", program);
    return scratch_file("out", graph);
}

TEST(the_call_that_costs_most_is_the_hottest_line_and_enter_follows_it)
{
    App *app = screen_run(graph_beside_source());
    press(app, "v<Tab>");
    ck_assert_str_eq(row_with(app, "dear();"), "1 61 61.0% #### 3 dear();");
    ck_assert_uint_eq(app->source.scroller.cursor, 2);
    press(app, "<Enter>");
    assert_cursor(app, "dear");
    assert_contains(row_with(app, "spin"), "60 60 60.0%");
    press(app, "<Enter>");
    assert_shows(app, "no call on this line");
    press(app, "<Esc>");
    assert_cursor(app, "f");
    press(app, "lle");
    assert_shows(app, "/build/src/b.h");
    ck_assert_int_eq(app->request, REQUEST_NOTHING);
    press(app, "he");
    ck_assert_uint_eq(app->request_line, 4);
}

TEST(line_costs_follow_the_filters)
{
    App *app = screen_run(keep_string(string_format("--hide dear %s", graph_beside_source())));
    press(app, "v");
    assert_contains(row_with(app, "dear();"), "61 61 61.0%");
    assert_shows(app, "estimated");
}

TEST(without_the_source_the_lines_still_have_their_costs)
{
    App *app = screen_run(scratch_file("out", graph));
    press(app, "v");
    assert_shows(app, "Not found; try --source-path DIR: /build/src/a.c");
    ck_assert_str_eq(row_with(app, "calls dear"), "1 61 61.0% #### 3 calls dear");
}

TEST(a_file_of_the_same_base_name_is_called_a_guess_and_shown_under_its_own_path)
{
    const char *own = scratch_file("a.c", program);
    App *app = screen_run(scratch_file("out", graph));
    press(app, "v");
    assert_shows(app, "Matched by its base name only: /build/src/a.c");
    ck_assert_str_eq(app->source.listing.caption, keep_string(realpath(own, NULL)));
}

TEST(a_guess_that_lacks_the_function_is_not_shown)
{
    scratch_file("__init__.py", "import mine\n");
    App *app = screen_run(scratch_file(
        "out", "events: Ir\nfl=/opt/lib/json/__init__.py\nfn=loads\n1 70\n\ntotals: 70\n"));
    press(app, "ve");
    assert_hides(app, "import mine");
    assert_shows(app, "Not found");
    ck_assert_int_eq(app->request, REQUEST_NOTHING);
}

TEST(the_source_view_is_printed_for_the_selected_function)
{
    const char *out = output_of(keep_string(
        string_format("flametop --view source --select ^f$ %s", graph_beside_source())));
    assert_contains(out, "\nf\n     self    total  ");
    assert_contains(out, "        1       61  61.0%     3    dear();\n"
                         "       30       30  30.0%     4    own();\n");
    assert_contains(out, "/build/src/b.h\n        4        4   4.0%     9\n");
}

TEST(a_row_of_a_file_is_not_said_to_have_no_file)
{
    App *app = screen_run("data/pprof/cpu.pb.gz --group-by file --view top");
    press(app, "v<Tab>j<Enter>e");
    assert_shows(app, "these rows are files");
}
