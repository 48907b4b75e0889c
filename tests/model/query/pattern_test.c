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
    pattern_consider(pattern, text_of(cases[_i].text));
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

static const struct {
    const char *source, *names, *left;
} drops[] = {
    {"operator()", "F::operator()=1\noperator new=1", "operator new 1\n"},
    {"operator()", "operator new=1", "operator new 1\n"},
    {"operator()|free", "F::operator()=1\nfree=1\noperator new=1", "operator new 1\n"},
    {"operator+", "operator new=1", "operator new 1\n"},
    {"operator||", "main=1", "main 1\n"},
    {"operator[]", "V::operator[]=1\nmain=1", "main 1\n"},
    {"operator|free", "operator new=1\nfree=1\nmain=1", "main 1\n"},
    {"[unknown]", "run=1", "run 1\n"},
    {"(idle)", "(idle)=1\nidle_loop=1", "idle_loop 1\n"},
    {"libstdc++", "libstdc++.so=1\nlibstdcxx=1", "libstdcxx 1\n"},
    {"lambda$main$2", "lambda$main$2=1\nmain=1", "main 1\n"},
    {"f[12]", "f1=1\nf3=1", "f3 1\n"},
    {"Outer$", "Outer$Inner=1\nOuter=1", "Outer$Inner 1\n"},
    {"a.c", "a.c=1\nabc=1\nd=1", "d 1\n"},
};

TEST_EACH(a_pattern_has_one_reading, COUNT_OF(drops))
{
    const Profile *profile = sketch("x", "time", drops[_i].names);
    const CallTree *tree = tree_of(profile, query_of(FILTER_DROP, drops[_i].source));
    ck_assert_str_eq(stacks_of_tree(tree, 0), drops[_i].left);
}

TEST(a_thread_is_found_as_typed_and_only_so)
{
    const Profile *profile = sketch("x", "time", "a=1 @pool1\nb=1 @pool[1]");
    Query *query = query_of(FILTER_FOCUS, ".");
    ck_assert(query_add_label_pattern(query, text_of("thread"), "pool[1]", &(Error){0}));
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, query), 0), "b 1\n");
}
