#include "support/screen.h"

#include <sys/stat.h>

TEST(the_pane_opens_on_the_hottest_line_with_its_cost)
{
    App *app = screen_run("data/pprof/cpu.pb.gz --source-path data/programs --view top");
    press(app, "v");
    assert_contains(row_with(app, "return (hash ^"), "490 ms ### 15");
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
    ck_assert_str_eq(row_with(app, "two"), "70 ### 2 two();");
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
