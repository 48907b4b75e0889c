#include "support/screen.h"

static const char names[] = "main;Parse;parse_atom 4\nmain;Functor::operator() 3\n"
                            "main;GHC.Base.>>= 2\nmain;operators 1\n";

static const struct {
    const char *typed, *summary;
} searches[] = {
    {"parse", "2 matches, 40.0% of samples"},
    {"Parse", "1 match, 40.0%"},
    {"^op.*s$", "1 match, 10.0%"},
    {"::operator()", "1 match, 30.0%"},
    {"operator(", "1 match, 30.0%"},
    {">>=", "1 match, 20.0%"},
    {"main|atom", "2 matches, 100%"},
    {"parsex<Backspace>_", "1 match, 40.0%"},
    {"nothing", "no match"},
};

TEST_EACH(the_matched_share_shows_while_typing_and_counts_a_stack_once, COUNT_OF(searches))
{
    App *app = screen_of(load_text(names), "");
    press(app, "/");
    press(app, searches[_i].typed);
    assert_contains(screen_row(app, -1), searches[_i].summary);
}

TEST(matches_stand_out_until_escape)
{
    App *app = screen_of_example("");
    press(app, "/libc<Enter>");
    ck_assert_int_eq(cell_at(app, "|copy")->style.role, ROLE_MATCH);
    ck_assert_int_eq(cell_at(app, "|scan")->style.role, ROLE_FADED);
    press(app, "<Esc>");
    ck_assert_int_eq(cell_at(app, "|scan")->style.role, ROLE_FRAME);
}

TEST(a_search_filters_the_table)
{
    App *app = screen_of_example("--view top");
    press(app, "/r<Enter>");
    assert_hides(app, "copy");
    press(app, "<Esc>");
    assert_shows(app, "copy");
}

TEST_EACH(n_visits_the_matches_heaviest_first_and_round_again, VIEW_TIMELINE)
{
    static const char *const order[] = {"scan", "render", "log", "scan"};
    App *app = screen_of(load_text("main;log 1\nmain;render 2\nmain;scan 3\n"), "");
    press(app, (char[]){(char)('1' + _i), '\0'});
    press(app, "/log|scan|render<Enter>");
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_cursor(app, order[i]);
        press(app, "n");
    }
    press(app, "NN");
    assert_cursor(app, "log");
}

TEST(a_match_too_narrow_to_see_is_zoomed_to)
{
    App *app = screen_of(load_text("main;hay 100000\nmain;a;needle 1\nmain;b 1\n"), "");
    press(app, "/needle<Enter>");
    assert_shows(app, ">needle");
}

TEST_EACH(a_cancelled_search_leaves_the_screen_as_it_was, VIEW_TREE)
{
    App *app = screen_of_example("");
    press(app, (char[]){(char)('1' + _i), '\0'});
    const char *before = screen_text(app);
    press(app, "/log");
    assert_cursor(app, "log");
    press(app, "<Esc>");
    ck_assert_str_eq(screen_text(app), before);
}

TEST(a_pattern_that_backtracks_without_end_is_given_up)
{
    App *app = screen_of(load_text("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!b 1\n"), "");
    press(app, "/^(a*)*b");
    assert_shows(app, "takes too long");
}
