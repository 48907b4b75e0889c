#include "support/fixture.h"

#include "parsers/input/decode.h"

static const char *cleaned(const char *text)
{
    Error error = {0};
    Origin origin = {.name = "test", .fd = -1, .error = &error};
    Input *input = decode_paste(input_from_text(&origin, text_of(text)));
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

TEST(time_stamps_of_a_ci_log_go)
{
    ck_assert_str_eq(cleaned("2024-05-01T05:11:50.1234567Z  a\n2024-05-01T05:11:51Z b\n"),
                     " a\nb\n");
}

TEST(colours_of_a_log_go)
{
    ck_assert_str_eq(cleaned("\x1b[1;32mbuild>\x1b[0m a\x1b[K\nb\x1b[9\n"), "build> a\nb\x1b[9\n");
}
