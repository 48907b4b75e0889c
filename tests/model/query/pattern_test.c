#include "support/sketch.h"

static const struct {
    const char *source, *text;
    PatternMode mode;
    bool matches;
} cases[] = {
    {"^pa.se$", "parse", PATTERN_STRICT, true},
    {"parse", "Parse", PATTERN_STRICT, false},
    {"parse", "Parse", PATTERN_FORGIVING, true},
    {"Parse", "parse", PATTERN_FORGIVING, false},
    {"p\\S+e", "PARSE", PATTERN_FORGIVING, true},
    {"f(int)", "ns::f(int)", PATTERN_STRICT, true},
    {"(*conn", "http.(*conn).serve", PATTERN_FORGIVING, true},
    {"(*conn).serve", "http.(*conn).serve", PATTERN_FORGIVING, true},
    {"\u00e9t\u00e9", "\xff \u00c9T\u00c9", PATTERN_FORGIVING, true},
};

TEST_EACH(a_pattern_is_an_expression_or_plain_text, COUNT_OF(cases))
{
    Pattern *pattern = pattern_new(cases[_i].source, cases[_i].mode, &(Error){0});
    ck_assert_int_eq(pattern_matches(pattern, text_of(cases[_i].text)), cases[_i].matches);
    pattern_free(pattern);
}

TEST(bad_syntax_on_the_command_line_is_an_error)
{
    Error error = {0};
    ck_assert_ptr_null(pattern_new("a(", PATTERN_STRICT, &error));
    assert_contains(keep_string(error.message), "bad pattern 'a(': missing closing parenthesis");
}

TEST(names_modules_and_files_match_but_not_their_absence)
{
    const Profile *profile = sketch("x", "time", "net;a|net;b||net.c;c=1");
    Pattern *pattern = query_of(FILTER_FOCUS, "^(net.*)?$")->filters.at[0].pattern;
    const bool *matched =
        keep(pattern_match_functions(pattern, profile->symbols, &(Error){0}), free);
    ck_assert(matched[0] && matched[1] && matched[2] && !matched[3]);
}

TEST(runaway_backtracking_is_an_error_rather_than_a_miss)
{
    const Profile *profile =
        sketch("x", "time", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!=1");
    Error error = {0};
    ck_assert_ptr_null(calltree_new(profile, query_of(FILTER_FOCUS, "^(a+)+$"), &error));
    assert_contains(keep_string(error.message), "takes too long");
}
