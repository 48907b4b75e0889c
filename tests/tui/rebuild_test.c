/* What a new tree keeps, and what a cancelled one does not change. */
#include "base/cancel.h"
#include "model/tree/timeline.h"
#include "support/screen.h"
#include "tui/checkpoint.h"

#include <unistd.h>

static void grow(App *app, const Profile *profile)
{
    ck_assert(app_show(app, profile, SAME_RUN, &(Error){0}));
    app_draw(app, app->grid.width, app->grid.height);
}

static void cancel_from_now(void)
{
    static const atomic_bool is_cancelled = true;
    cancel_watch(&is_cancelled);
}

static const char *body_of(const App *app)
{
    const char *text = screen_text(app);
    return keep_string(strndup(text, strlen(text) - strlen(screen_row(app, -1)) - 1));
}

static const char *const cancelled[][2] = {
    {"", "f"}, {"", "x"}, {"", "i"}, {"", "r"},        {"", "2"},  {"", "m"},  {"", "c"},
    {"", "t"}, {"", "v"}, {"", "a"}, {"/copy\n", "F"}, {"f", "u"}, {"i", "u"}, {"2", "\n"}};

TEST_EACH(a_cancelled_key_keeps_the_old_view, COUNT_OF(cancelled))
{
    App *app = screen_of_example("");
    App *uncancelled = screen_of_example("");
    for (int i = 0; i < 2; i++) {
        press(i ? app : uncancelled, "j");
        press(i ? app : uncancelled, cancelled[_i][0]);
    }
    const char *before = body_of(app);
    cancel_from_now();
    press(app, cancelled[_i][1]);
    assert_contains(screen_row(app, -1), "Cancelled");
    ck_assert_str_eq(body_of(app), before);
    for (int i = 0; i < 2; i++) {
        press(i ? app : uncancelled, cancelled[_i][1]);
        press(i ? app : uncancelled, "u");
    }
    ck_assert_str_eq(screen_text(app), screen_text(uncancelled));
}

TEST(a_cancelled_timeline_is_built_when_next_asked_for)
{
    App *app = screen_run("data/perf-script/threads.txt");
    cancel_from_now();
    ck_assert_ptr_null(timeline_new(app->session.profile, app->session.query, app->session.metric));
    press(app, "5");
    assert_shows(app, "[1 Flame]");
    press(app, "5");
    assert_shows(app, "busiest first");
}

TEST(a_filter_is_taken_back_even_after_its_tree_was_shown)
{
    App *app = screen_of_example("--hide log");
    const char *before = screen_text(app);
    Checkpoint checkpoint = checkpoint_take(app);
    history_undo(&app->history, app->session.query);
    query_add_pattern(app->session.query, FILTER_DROP, "scan", PATTERN_STRICT, NULL);
    rebuild_install(app, rebuild_tree(app, app->session.profile, &(Error){0}), SAME_RUN);
    app_draw(app, app->grid.width, app->grid.height);
    assert_hides(app, "|scan");
    ck_assert(checkpoint_restore(&checkpoint, app));
    checkpoint_free(&checkpoint);
    app_draw(app, app->grid.width, app->grid.height);
    ck_assert_str_eq(screen_text(app), before);
}

TEST(a_cancelled_write_leaves_the_file_as_it_was)
{
    const char *path = scratch_file("out.folded", "precious");
    App *app = screen_of_example("");
    press(app, keep_string(string_format("w%s\n", path)));
    cancel_from_now();
    press(app, "y");
    assert_shows(app, "nothing was written");
    ck_assert_str_eq(file_bytes(path).at, "precious");
}

TEST(a_file_name_may_start_at_home)
{
    setenv("HOME", scratch_file(".", NULL), true);
    press(screen_of_example(""), "w~/x.svg\n");
    assert_contains(file_bytes(scratch_file("x.svg", NULL)).at, "<svg");
}

static const Profile *script_from_line(int line)
{
    return sketch(
        "x", "time",
        keep_string(string_format("main||a.js|%d;||a.js|%d=70\nmain||a.js|%d;||a.js|%d=30\n", line,
                                  line + 10, line, line + 20)));
}

/* After a move of 10 lines, the first function stands where the second did. */
TEST_EACH(a_filter_follows_its_function_when_that_moves, 2)
{
    App *app = screen_of(script_from_line(1), "");
    press(app, "jlf");
    assert_shows(app, "[time 30 ns]");
    screen_reload(app, script_from_line(_i ? 11 : 4));
    assert_shows(app, "[time 30 ns]");

    cancel_from_now();
    Error error = {0};
    ck_assert(!app_show(app, script_from_line(50), NEW_RUN, &error));
    error_clear(&error);
    cancel_watch(NULL);
    press(app, "r");
    assert_shows(app, "[time 30 ns]");
    press(app, "uu");
    assert_shows(app, "[time 100 ns]");
}

TEST(a_cursor_that_was_never_moved_starts_afresh_as_the_profile_grows)
{
    App *app = screen_of(sketch("x", "alloc time", "start=1 0\n"), "");
    press(app, "?q");
    assert_cursor(app, "start");
    grow(app, sketch("x", "alloc time", "start=1 1\nmain=1 90000\n"));
    assert_cursor(app, "main");
    assert_shows(app, "[time");
}

TEST(a_growing_profile_keeps_the_cursor_the_zoom_and_the_filters)
{
    const char *early = "main;a;x 5\nmain;a;y 3\nmain;b 2\nmain;noise 1\n";
    App *app = screen_of(load_text(early), "--drop noise");
    press(app, "j\njl");
    grow(app, load_text(keep_string(string_format("%smain;b 90\nmain;a;y 4\n", early))));
    assert_cursor(app, "y");
    assert_shows(app, "[samples 104]");
    assert_hides(app, "|b");
}

TEST(an_open_picker_gets_the_new_figures_and_keeps_what_was_typed_and_marked)
{
    App *app = screen_of(sketch("x", "time", "f=3 @w1\nf=2 @w2\nf=1 @io\n"), "");
    press(app, "tw<Tab>");
    screen_reload(app, sketch("x", "time", "f=80 @io\nf=40 @w3\nf=20 @w2\nf=10 @w1\n"));
    assert_contains(row_with(app, "w1"), "[x] 10 ns");
    assert_hides(app, "80 ns");
    press(app, "<Tab>\n");
    assert_shows(app, "[time 30 ns]");
}

TEST(an_open_page_gets_the_new_figures)
{
    App *app = screen_of(sketch("x", "time", "main;f=3\n"), "");
    press(app, "j");
    app_handle(app, (Event){.key = bindings[ACTION_DETAILS].keys[0]});
    screen_reload(app, sketch("x", "time", "main;f=7\nmain=1\n"));
    assert_shows(app, "All its calls");
    assert_shows(app, "7 ns");
    assert_hides(app, "3 ns");
}

TEST(a_chosen_thread_is_found_again_in_a_run_with_other_ids)
{
    App *app = screen_of(sketch("folded", "time", "scan=1 @app-101\nwork=9 @app-102"), "");
    press(app, "t<Enter>");
    assert_hides(app, "scan");
    screen_reload(app, sketch("folded", "time", "scan=7 @app-205\nwork=3 @app-206"));
    assert_shows(app, "thread app-206");
    assert_cursor(app, "work");
    press(app, "u");
    assert_shows(app, "scan");
}
