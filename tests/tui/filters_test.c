/* Filters, reshaping, threads and undo, and the selection through all of them. */
#include "support/screen.h"

static const struct {
    const char *keys, *query, *total, *gone;
} filters[] = {
    {"/copy<Enter><Esc>f", "focus copy 65.0% removed", "[time 35 ns]", "scan"},
    {"/parse<Enter><Esc>d", "drop parse 60.0% removed", "[time 40 ns]", "scan"},
    {"/scan<Enter><Esc>x", "hide scan", "[time 100 ns]", "|scan"},
    {"/log|lexer<Enter>F", "focus log|lexer 50.0% removed", "[time 50 ns]", "copy"},
    {"/log|lexer<Enter>D", "drop log|lexer 50.0% removed", "[time 50 ns]", "scan"},
    {"/libc<Enter>X", "hide libc", "[time 100 ns]", "copy"},
    {"tback<Enter>", "thread back 60.0% removed", "[time 40 ns]", "parse"},
    {"b", "by module", "[time 100 ns]", "scan"},
};

TEST_EACH(a_filter_stays_in_sight_in_every_view_until_it_is_undone, COUNT_OF(filters) * 4)
{
    App *app = screen_of_example("");
    press(app, (char[]){(char)('1' + _i % 4), '\0'});
    _i /= 4;
    press(app, filters[_i].keys);
    for (const char *view = "1234"; *view; view++) {
        press(app, (char[]){*view, '\0'});
        ck_assert_str_eq(row_with(app, screen_row(app, 2)), filters[_i].query);
        assert_shows(app, filters[_i].total);
        assert_hides(app, filters[_i].gone);
    }
    press(app, "u10");
    assert_shows(app, "[time 100 ns]");
    assert_contains(screen_row(app, 2), "main...");
    press(app, "u");
    assert_shows(app, "Nothing to undo");
}

TEST(a_filter_that_would_leave_nothing_is_refused)
{
    App *app = screen_of_example("");
    press(app, "d");
    assert_shows(app, "That would leave nothing");
    assert_shows(app, "[time 100 ns]");
}

TEST(filters_from_the_command_line_are_undone_one_by_one)
{
    App *app = screen_of_example("--drop log --focus absent");
    assert_shows(app, "The filters leave nothing");
    press(app, "u");
    assert_shows(app, "[time 90 ns]");
    press(app, "u");
    assert_shows(app, "[time 100 ns]");
}

TEST(inverting_flattening_and_ordering_by_name_reshape_the_icicle)
{
    App *app = screen_of(load_text("main;walk;walk;leaf 6\nmain;add 4\n"), "");
    press(app, "r");
    assert_contains(screen_row(app, 5), "|leaf");
    press(app, "a");
    ck_assert(cell_at(app, "|add") < cell_at(app, "|walk"));
    press(app, "i");
    assert_shows(app, "recursion flattened, inverted");
    assert_contains(screen_row(app, 3), "leaf");
}

TEST(threads_are_listed_with_their_shares_and_a_new_choice_replaces_the_last)
{
    App *app = screen_run("data/perf-script/threads.txt --metric samples");
    press(app, "t");
    assert_contains(row_with(app, "solver 1"), "38 64.4%");
    press(app, "<Down><Tab><Tab><Enter>");
    assert_shows(app, "[samples 21]");
    press(app, "tsolver<Ctrl-A><Enter>");
    assert_shows(app, "[samples 49]");
    press(app, "tall<Enter>T");
    assert_shows(app, "[samples 59]");
    assert_contains(screen_row(app, 3), "solver 1");
    assert_contains(screen_row(app, 3), "loader");
}

TEST(the_selection_survives_view_metric_filter_size_and_reload)
{
    static const char *const changes[] = {"2", "m", "3", "c", "4", "c", "1", "r", "f", "i", "uuu"};
    App *app = screen_of_example("");
    press(app, "jl");
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        press(app, changes[i]);
        app_draw(app, 1 + (int)i * 20, 1 + (int)i * 3);
        assert_cursor(app, "render");
    }
    screen_reload(app, sketch("example", "alloc time", "init=9 9\nmain|app;render|app=1 1\n"));
    for (const char *view = "1234"; *view; view++) {
        press(app, (char[]){*view, '\0'});
        assert_cursor(app, "render");
    }
    assert_shows(app, "[alloc 10 B]");
}

TEST(the_first_row_of_top_is_selected_without_a_move)
{
    App *app = screen_of_example("");
    press(app, "2c3");
    assert_cursor(app, "copy");
}

TEST(a_reload_keeps_the_filters_and_the_zoom)
{
    App *app = screen_of(load_text("main;a;x 5\nmain;b;y 3\nmain;c 1\n"), "--hide ^y");
    press(app, "jl<Enter>");
    screen_reload(app, load_text("main;d 9\nmain;b;y 1\nmain;b;z 1\n"));
    assert_shows(app, "hide ^y");
    assert_hides(app, "|d");
    assert_contains(row_with(app, "|z"), "9.1%");
}

TEST(a_filter_that_removes_nothing_keeps_a_call_graphs_own_totals)
{
    App *app = screen_run("--hide zzzz --focus main --view top data/gprof/full.txt");
    assert_contains(row_with(app, "parse_product"), "360 ms 48.0%");
}

TEST(a_hidden_functions_calls_are_not_its_callers)
{
    Query query = {0};
    query_add_pattern(&query, FILTER_HIDE, "^power$", PATTERN_STRICT, NULL);
    const Profile *profile = load_file("data/gprof/full.txt");
    const Table *table = table_of(tree_of(profile, &query));
    query_free(&query);
    const MetricId calls = metric_of(profile, "calls");
    ck_assert_double_eq(table_costs(table, function_of(profile, "parse_product"))[calls].self,
                        6005000);
    const FunctionId hidden = (FunctionId)symbols_count(profile->symbols);
    ck_assert_str_eq(function_name(table->tree->symbols, hidden).at, "[hidden]");
    ck_assert_double_eq(table_costs(table, hidden)[calls].self, 1000000);
    ck_assert_double_eq(calltree_total(table->tree, ROOT, calls), grand_total(profile, "calls"));
}

TEST(undo_returns_to_the_threads_chosen_before)
{
    App *app = screen_of_example("");
    press(app, "tfront<Enter>tback<Enter>");
    assert_shows(app, "thread back");
    assert_hides(app, "thread front");
    press(app, "u");
    assert_shows(app, "thread front");
}

TEST(a_thread_row_is_not_the_function_of_its_name)
{
    App *app = screen_run(keep_string(string_format("--group-by thread --view top %s",
                                                    scratch_file("main", "main;a 1\ngc;b 9\n"))));
    assert_contains(row_with(app, "main  [thread]"), "10 100%");
    press(app, "/^main$<Enter>");
    assert_shows(app, "2 matches");
}

TEST(the_header_shows_a_pattern_whole)
{
    assert_shows(screen_of_example("--hide ^(scan|copy)"), "hide ^(scan|copy)");
    const char *pattern = "^(a_long_name_of_a_function|another::long_name_of_a_function|scan|copy)";
    assert_shows(screen_of_example(keep_string(string_format("--hide %s", pattern))), pattern);
}
