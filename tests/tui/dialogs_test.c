/* Help, copying and writing. */
#include "support/screen.h"

#include <unistd.h>

TEST(help_lists_every_action_and_no_key_has_two)
{
    App *app = screen_of_example("");
    press(app, "?");
    app_draw(app, 200, 60);
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        assert_shows(app, bindings[action].help);
        for (size_t i = 0; i < KEYS_PER_ACTION && bindings[action].keys[i]; i++)
            ck_assert_int_eq(action_of(bindings[action].keys[i]), action);
    }
    app_draw(app, 80, 24);
    press(app, "G");
    assert_shows(app, "Quit");
    press(app, "<Esc>");
    assert_shows(app, "|parse");
}

TEST(help_opens_on_the_main_keys_with_the_others_beneath)
{
    App *app = screen_of_example("");
    press(app, "?");
    assert_contains(screen_text(app), "Start with these");
    ck_assert_str_eq(row_with(app, "Show only your own"),
                     "o Show only your own code, with what it spends in libraries");
    ck_assert_str_eq(row_with(app, "Quit"), "q Quit");
    assert_shows(app, bindings[ACTION_FLAME].help);
}

TEST(an_incomplete_profile_says_so_for_as_long_as_it_is_shown)
{
    App *app = screen_of(load_text("a;b 1\na;c 2\na;d"), "");
    press(app, "j2");
    assert_contains(screen_row(app, 1), "! incomplete");
    press(app, "!");
    assert_shows(app, "test:");
}

TEST(a_long_message_keeps_its_cause)
{
    App *app = screen_of_example("");
    session_say(&app->session, "%0100d:2: the cause", 0);
    app_draw(app, 80, 24);
    assert_contains(screen_row(app, -1), ":2: the cause");
    assert_contains(screen_row(app, -2), " 0000");
}

TEST(a_name_or_a_stack_is_copied_as_harmless_text)
{
    App *app = screen_of(load_text("main;evil\033[2J 1\n"), "");
    press(app, "jy");
    ck_assert_str_eq(buffer_string(&app->request_text), "evil\ufffd[2J");
    press(app, "Y");
    ck_assert_int_eq(app->request, REQUEST_COPY);
    ck_assert_str_eq(buffer_string(&app->request_text), "main;evil\ufffd[2J");
}

static void write_to(App *app, const char *path)
{
    press(app, keep_string(string_format("w%s<Enter>", path)));
}

TEST_EACH(each_view_is_written_as_text_and_stays_as_it_was, VIEW_HEAP)
{
    App *app = screen_run("data/perf-script/calc.txt");
    press(app, (char[]){(char)('1' + _i), 'j', '\0'});
    const char *before = screen_text(app);
    const char *path = scratch_file("view.txt", NULL);
    write_to(app, path);
    assert_contains(file_bytes(path).at, "calc.txt (perf-script)");
    assert_contains(file_bytes(path).at, "main");
    press(app, "<Ctrl-L>");
    ck_assert_str_eq(screen_text(app), before);
}

TEST(the_extension_picks_an_export_of_what_the_filters_leave)
{
    const char *path = scratch_file("out.folded", NULL);
    write_to(screen_of_example("--focus log"), path);
    ck_assert_str_eq(file_bytes(path).at, "main;log 10\n");
}

TEST(a_file_is_overwritten_only_after_a_yes)
{
    App *app = screen_of_example("");
    const char *path = scratch_file("old.txt", "precious");
    write_to(app, path);
    assert_shows(app, "Overwrite (y/n)?");
    press(app, "<Enter>");
    ck_assert_str_eq(file_bytes(path).at, "precious");
    write_to(app, path);
    press(app, "y");
    assert_contains(file_bytes(path).at, "parse");
}

TEST(an_input_is_never_overwritten_under_any_name)
{
    const char *input = scratch_file("in.folded", "a;b 1\n");
    const char *link = scratch_file("link", NULL);
    ck_assert_int_eq(symlink(input, link), 0);
    App *app = screen_run(input);
    write_to(app, link);
    assert_shows(app, "is an input");
    write_to(app, scratch_file("in.folded/below", NULL));
    assert_shows(app, "Not a directory");
}
