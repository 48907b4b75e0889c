#include "support/fixture.h"

#include "parsers/input/paste.h"

static const char *cleaned(const char *text)
{
    Error error = {0};
    Origin origin = {.name = "test", .fd = -1, .error = &error};
    const Paste paste = paste_survey(text_of(text));
    Input *input = paste_clean(input_from_text(&origin, text_of(text)), &paste);
    const char *result = keep_string(text_copy(input_take_rest(input)));
    input_free(input);
    ck_assert_ptr_null(error.message);
    return result;
}

static const char *const separators[] = {"\t", ". ", ": ", ":", " | ", "|", " \u2502 ", ") ", " "};

TEST_EACH(a_gutter_goes_and_the_indentation_stays, COUNT_OF(separators))
{
    const char *report = file_bytes("data/ghc-prof/demo.prof").at;
    Buffer numbered = {0};
    int number = 0;
    for (Text rest = text_of(report), line; text_take_line(&rest, &line);)
        buffer_format(&numbered, "%6d%s%.*s\r\n", ++number, separators[_i], TEXT_ARGS(line));
    ck_assert(strcmp(cleaned(buffer_string(&numbered)), report) == 0);
    ARRAY_FREE(&numbered);
}

TEST(text_around_a_gutter_stays)
{
    ck_assert_str_eq(cleaned("Title\n1. a\n2.\u00a0\n3.  b\n4. c\n9 views"),
                     "Title\na\n\n b\nc\n9 views");
}

TEST(the_gutter_of_an_excerpt_starts_at_any_number)
{
    ck_assert_str_eq(cleaned("98: a\n99:  b\n100: c\n101: d\n"), "a\n b\nc\nd\n");
}

TEST(a_gutter_may_skip_a_number)
{
    ck_assert_str_eq(cleaned("1. a\n3. b\n4. c\n6. d\n"), "a\nb\nc\nd\n");
}

static const char *const untouched[] = {
    "1 a\n3 b\n4 c\n5 d\n9 e\n",
    "1\n2\n3\n4\n5\nbody\n",
    "Steps:\n1. a\n2. b\n",
    "7 a\n8 b\n9 c\n10 d\n",
    "7\t9\t0\ta.o\n8\t9\t0\tb.o\n9\t9\t0\tc.o\n10\t19\t0\td.o\n",
    "main;Le\u00a0Four 1\n",
};

TEST_EACH(what_only_resembles_a_paste_is_left_alone, COUNT_OF(untouched))
{
    ck_assert_str_eq(cleaned(untouched[_i]), untouched[_i]);
}

TEST(wide_blanks_become_blanks)
{
    ck_assert_str_eq(cleaned("\u00a0\u00a0a 1\u202fms\u2007\u20072%\u00a0\n\u00b5"),
                     "  a 1 ms  2%\n\u00b5");
}

TEST(a_run_of_wide_blanks_is_spacing)
{
    ck_assert_str_eq(cleaned("COST\u00a0CENTRE\u00a0\u00a0MODULE\n"), "COST CENTRE  MODULE\n");
}

TEST(time_stamps_of_a_ci_log_go)
{
    ck_assert_str_eq(cleaned("2024-05-01T05:11:50.1234567Z  a\n2024-05-01T05:11:51Z b\n"),
                     " a\nb\n");
}

TEST(colours_of_a_log_go)
{
    ck_assert_str_eq(cleaned("\x1b[1;32mbuild>\x1b[0m a\x1b[K\nb\x1b[9\n"), "build> a\nb\x1b[9\n");
}

static const Profile *load_as(const char *format, const char *text)
{
    Error error = {0};
    const char *path = scratch_file("test", text);
    Profile *profile = load_joined(&(Paths){&path, 1, 1}, format ? format_find(format) : NULL,
                                   JOIN_FILES, NULL, &error);
    ck_assert_pstr_eq(error.message, NULL);
    return keep_profile(profile);
}

TEST_EACH(costs_on_consecutive_lines_are_no_gutter, 2)
{
    const Profile *profile = load_as(_i ? "callgrind" : NULL,
                                     "events: A B\nfn=f\n1 10 1\n2 20 1\n3 30 1\n4 40 1\n5 50 1\n");
    ck_assert_double_eq(grand_total(profile, "A"), 150);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST_EACH(jobs_that_start_a_millisecond_apart_are_no_gutter, 2)
{
    const Profile *profile =
        load_as(_i ? "ninja-log" : NULL,
                "# ninja log v5\n1\t11\t7\ta.o\taaaaaaaaaaaaaaaa\n"
                "2\t12\t7\tb.o\tbbbbbbbbbbbbbbbb\n3\t13\t7\tc.o\tcccccccccccccccc\n"
                "4\t14\t7\td.o\tdddddddddddddddd\n");
    ck_assert_double_eq(grand_total(profile, "time"), 40e6);
    ck_assert_str_eq(warnings_of(profile), "");
}

static const struct {
    const char *text, *warning;
} valid_folded[] = {
    {"1:pool;a 3\n2:pool;a 4\n3:pool;a 5\n", "rising numbers"},
    {"1. setup;a 3\n2. run;a 4\n", "rising numbers"},
    {"1 pool;a 3\n2 pool;a 4\n", "rising numbers"},
    {"2024-05-01T05:11:50Z run;a 3\n2024-05-01T05:11:51Z run;a 4\n", "dates"},
    {"2024-05-01T05:11:50.1Z;main;a b 3\n2024-05-01T05:11:51.1Z;main;a b 4\n", NULL},
    {"main;Route\u00a066 3\n", NULL},
    {"gmon_start;a 3\n", NULL},
};

TEST_EACH(valid_folded_stacks_are_not_rewritten, COUNT_OF(valid_folded) * 2)
{
    const Profile *profile = load_as(_i % 2 ? "folded" : NULL, valid_folded[_i / 2].text);
    ck_assert_str_eq(stacks_of(profile, "samples"), valid_folded[_i / 2].text);
    if (valid_folded[_i / 2].warning)
        assert_contains(warnings_of(profile), valid_folded[_i / 2].warning);
    else
        ck_assert_str_eq(warnings_of(profile), "");
}

static const struct {
    const char *text, *warning;
} pasted_folded[] = {
    {"     1\tm;a 3\n     2\tm;b 4\n", "ignored the line number"},
    {"1:# today\n2:m;a 3\n3:m;b 4\n", "ignored the line number"},
    {"2024-05-01T05:11:50.12Z m;a 3\n2024-05-01T05:11:50.13Z m;b 4\n", "ignored the time stamp"},
    {"m;a\u00a03\nm;b\u00a04\n", "non-breaking spaces"},
    {"\x1b[1mm;a 3\x1b[0m\nm;b 4\n", "terminal colours"},
};

TEST_EACH(the_cleaner_says_when_it_acted, COUNT_OF(pasted_folded) * 2)
{
    const Profile *profile = load_as(_i % 2 ? "folded" : NULL, pasted_folded[_i / 2].text);
    ck_assert_str_eq(stacks_of(profile, "samples"), "m;a 3\nm;b 4\n");
    assert_contains(warnings_of(profile), pasted_folded[_i / 2].warning);
}

TEST(a_wide_blank_within_a_json_string_stays)
{
    const Profile *profile =
        load_text("[{\"ph\":\"X\",\"ts\":0,\"dur\":1,\"name\":\"step\u00a01\"}]");
    ck_assert_str_eq(stacks_of(profile, "time"), "step\u00a01 1000\n");
}
