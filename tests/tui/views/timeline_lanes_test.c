#include "support/screen.h"

typedef struct {
    const char *name;
    int thread, start, length; /* In milliseconds. */
} Call;

static void put_call(Buffer *text, Call call)
{
    buffer_format(
        text, "%c{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%d,\"dur\":%d,\"pid\":1,\"tid\":%d}",
        text->count ? ',' : '[', call.name, call.start * 1000, call.length * 1000, call.thread);
}

static App *open_text(Buffer *text)
{
    buffer_format(text, "]");
    App *app = screen_of(load_text(buffer_string(text)), "--view timeline");
    ARRAY_FREE(text);
    return app;
}

/* Three jobs run together, and then one links alone. */
static App *open_build(void)
{
    static const Call calls[] = {{"lexer", 1, 10, 30},
                                 {"parser", 2, 0, 40},
                                 {"link", 2, 40, 60},
                                 {"layout", 2, 60, 40},
                                 {"eval", 3, 5, 35}};
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        put_call(&text, calls[i]);
    return open_text(&text);
}

static size_t column_of(const App *app, const char *text)
{
    return (size_t)(cell_at(app, text) - app->grid.cells.at) % (size_t)app->grid.width;
}

TEST(each_thread_has_a_row_that_names_what_runs_and_is_blank_after_it)
{
    App *app = open_build();
    assert_shows(app, "3 threads, busiest first: 1.6 busy on average");
    assert_contains(row_with(app, "100%"), "parser");
    assert_contains(row_with(app, "100%"), "layout");
    assert_contains(row_with(app, "35.0%"), "eval");
    const Cell *eval = cell_at(app, "|eval");
    ck_assert_int_eq(eval->style.role, ROLE_FRAME);
    ck_assert_uint_eq(eval[column_of(app, "|layout") - column_of(app, "|eval")].character, ' ');
}

TEST(the_count_of_busy_threads_drops_where_the_build_stops_being_parallel)
{
    App *app = open_build();
    assert_contains(row_with(app, "busy 1"), "busy 1 2 3 ");
    const Cell *counts = cell_at(app, "busy 1") - column_of(app, "busy 1");
    size_t last = (size_t)app->grid.width - 1;
    while (counts[last].character == ' ')
        last--;
    ck_assert_uint_eq(counts[last].character, '1');
    ck_assert_uint_le(last - column_of(app, "|link"), 2);
}

TEST(enter_opens_a_lane_and_esc_undoes_its_zoom_and_then_returns)
{
    App *app = open_build();
    press(app, "jl<Enter>");
    assert_shows(app, "thread 2 of 3");
    assert_hides(app, "3 threads");
    press(app, "/eval<Enter>++<Esc>");
    assert_hides(app, "3 threads");
    assert_shows(app, "80 ms");
    press(app, "<Esc>");
    assert_shows(app, "3 threads");
    assert_cursor(app, "eval");
}

TEST(a_zoom_of_the_lanes_outlasts_a_visit_to_one)
{
    App *app = open_build();
    press(app, "++<Enter><Esc>");
    assert_shows(app, "3 threads");
    assert_hides(app, "link");
    press(app, "<Esc>");
    assert_shows(app, "link");
}

TEST(a_search_goes_from_lane_to_lane)
{
    App *app = open_build();
    press(app, "/eval|lexer<Enter>");
    assert_cursor(app, "eval");
    press(app, "n");
    assert_cursor(app, "lexer");
    ck_assert_int_eq(cell_at(app, "|parser")->style.role, ROLE_FADED);
}

TEST(a_click_chooses_a_lane_and_a_second_opens_it)
{
    App *app = open_build();
    point_at(app, PRESS_CLICK, "lexer");
    assert_cursor(app, "lexer");
    assert_shows(app, "3 threads");
    point_at(app, PRESS_CLICK, "lexer");
    assert_hides(app, "3 threads");
}

TEST(lanes_can_be_ordered_by_their_start_or_their_name)
{
    App *app = open_build();
    press(app, "a");
    assert_shows(app, "by name");
    ck_assert(cell_at(app, "lexer") < cell_at(app, "parser"));
    press(app, "s");
    assert_shows(app, "earliest first");
    ck_assert(cell_at(app, "parser") < cell_at(app, "eval"));
    assert_cursor(app, "parser");
}

TEST(many_lanes_scroll_and_each_keeps_its_own_cells)
{
    enum { THREADS = 300 };
    Buffer text = {0};
    for (int i = 1; i <= THREADS; i++)
        put_call(&text, (Call){keep_string(string_format("job%dx", i)), i, 0, 1000 - i});
    App *app = open_text(&text);
    assert_shows(app, "of 300 threads");
    press(app, "<PgDn>kkG");
    assert_contains(row_with(app, "job300x"), "70.1%");
    assert_contains(row_with(app, "job295x"), "70.6%");
    assert_hides(app, "job1x");
}

TEST(idle_time_is_blank_and_is_not_busy)
{
    App *app = screen_run("--view timeline data/v8-cpuprofile/workers");
    assert_shows(app, "5 threads, busiest first: 1.3 busy on average");
    assert_hides(app, "(idle)");
}

/* One thread calls down through start0 to start39, and from there `read` and then `write`. */
static App *open_deep(void)
{
    enum { DEPTH = 40 };
    Buffer text = {0};
    for (int i = 0; i < DEPTH; i++)
        put_call(&text, (Call){keep_string(string_format("start%d", i)), 1, i, 4000 - 2 * i});
    put_call(&text, (Call){"read", 1, DEPTH, 2000});
    put_call(&text, (Call){"write", 1, 2000 + DEPTH, 1900});
    App *app = open_text(&text);
    press(app, "/read<Enter><Esc>");
    return app;
}

TEST(one_thread_opens_on_its_stacks_with_the_start_up_frames_in_one_row)
{
    App *app = open_deep();
    assert_hides(app, "threads");
    assert_contains(row_with(app, "38 more"), "start0");
    assert_contains(row_with(app, "38 more"), "start39");
    assert_shows(app, "|write");
    press(app, "k");
    assert_cursor(app, "start39");
    press(app, "z");
    assert_hides(app, "more");
    assert_cursor(app, "start39");
    press(app, "kz");
    assert_cursor(app, "start38");
    assert_shows(app, "more");
}

TEST(enter_opens_a_chain_in_place_and_esc_folds_it)
{
    App *app = open_deep();
    press(app, "k<Enter>k");
    assert_cursor(app, "start38");
    assert_shows(app, "|start37...");
    press(app, "<Esc>");
    assert_shows(app, "more");
    assert_shows(app, "|write");
}

TEST(a_search_reaches_into_a_chain)
{
    App *app = open_deep();
    press(app, "/start17<Enter>");
    assert_cursor(app, "start17");
    assert_contains(row_with(app, "start0"), "start17");
    press(app, "j");
    assert_cursor(app, "read");
}

TEST(what_folds_follows_the_time_on_screen)
{
    App *app = open_deep();
    press(app, "<Enter>");
    assert_contains(row_with(app, "39 more"), "read");
}

TEST(the_room_beneath_the_lanes_shows_the_stacks_of_the_one_with_the_cursor)
{
    App *app = open_build();
    assert_shows(app, "thread 1 of 3");
    ck_assert_uint_eq(
        cell_at(app,
                "thread 1 of 3")[2 * (size_t)app->grid.width - column_of(app, "thread 1 of 3") +
                                 column_of(app, "|layout") + 1]
            .character,
        'l');
    press(app, "j");
    assert_shows(app, "thread 2 of 3");
}

TEST_EACH(any_keys_at_any_size_keep_the_cursor_on_a_frame_of_its_stack, 3)
{
    static const char *const runs[] = {"data/jfr/depot.jfr --metric wait",
                                       "data/v8-cpuprofile/workers", "data/trace-event/geometry"};
    static const char *const keys[] = {"j", "k", "h", "l",       "l",     "+",    "-", "L",
                                       "G", "*", "z", "i",       "a",     "s",    "n", "m",
                                       "]", "u", "0", "<Enter>", "<Esc>", "<Tab>"};
    App *app = screen_run(keep_string(string_format("--view timeline %s", runs[_i])));
    Random random = random_seeded(_i);
    press(app, "/a<Enter>");
    for (int turn = 0; turn < 300; turn++) {
        if (turn % 10 == 0)
            app_draw(app, 1 + (int)random_below(&random, 90), 1 + (int)random_below(&random, 26));
        press(app, keys[random_below(&random, COUNT_OF(keys))]);
        Selection selection = app_selection(app, true);
        if (selection.function != NONE)
            ck_assert_uint_eq(
                selection.stack.at[app->session.query->inverted ? 0 : selection.stack.count - 1],
                selection.function);
        ARRAY_FREE(&selection.stack);
    }
}
