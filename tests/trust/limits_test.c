/* Each limit of parsers/input/bounds.h refuses what passes it, and says so. */
#include "trust/samples.h"

#include "parsers/input/bounds.h"

#include <zstd.h>

/* A stream with no end, so that only a limit can stop its reader. */
typedef struct {
    Text repeated;
    Text pending;
} Endless;

static size_t fill_endlessly(Input *input, char *into, size_t room)
{
    Endless *endless = input->state;
    const Text part = text_first(endless->pending, room);
    memcpy(into, part.at, part.length);
    endless->pending = part.length < endless->pending.length ? text_after(endless->pending, room)
                                                             : endless->repeated;
    return part.length;
}

static Text repeated(const char *unit, size_t count)
{
    const size_t length = strlen(unit);
    char *text = keep(NEW(char, length *count + 1), free);
    for (char *end = text; end < text + length * count;)
        end = stpcpy(end, unit);
    return (Text){text, length * count};
}

static const char *refusal_of_endless(Text start, Text block)
{
    static const InputSource source = {.fill = fill_endlessly};
    Error error = {0};
    Origin origin = {.name = "test", .fd = -1, .error = &error};
    Endless endless = {block, start};
    Input *input = input_stack(input_from_text(&origin, (Text){0}), &source, &endless);
    ck_assert_ptr_null(load_input(input, NULL));
    return keep_string(error.message);
}

enum { BLOCK = 1 << 14 };

static const struct {
    const char *start, *unit, *message;
} endless[] = {
    {"a;b 1\na;c 1\n", "x", "longer than the limit of 64 MiB"},
    {"{\"nodes\":[{\"callFrame\":{\"functionName\":\"", "x", "longer than the limit of 64 MiB"},
    {"app 1 5.0: cycles:\n", "\t            1290 leaf (/bin/app)\n", "deeper than the limit"},
    {"{\"head\":", "{\"callFrame\":{},\"selfSize\":1,\"children\":[", "deeper than the limit"},
    {"@[\n    f+1\n]: 1\n@[\n", "    f+1\n", "deeper than the limit"},
    {"  a`f\n  1\n\n", "              a`f\n", "deeper than the limit"},
    {"{)\3s\xff\xff\xff\xff", "x", "a block of data is longer than the limit of 2048 MiB"},
    {"Some text\n", "and a long line more of it, and more, and more, and even more of it\n",
     "the search stops at the limit of 32 MiB"},
};

TEST_EACH(an_input_without_end_meets_a_limit, COUNT_OF(endless))
{
    assert_contains(
        refusal_of_endless(text_of(endless[_i].start), repeated(endless[_i].unit, BLOCK)),
        endless[_i].message);
}

TEST(unpacking_stops_at_its_limit)
{
    const Text blanks = repeated("        ", MEBIBYTES(2));
    char frame[BLOCK], start[BLOCK];
    const char *profile = "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":1}]\nend";
    assert_contains(
        refusal_of_endless((Text){start, ZSTD_compress(start, BLOCK, profile, strlen(profile), 1)},
                           (Text){frame, ZSTD_compress(frame, BLOCK, blanks.at, blanks.length, 1)}),
        "unpacks to more than the limit of 4000 times its size");
}

static const char *folded_line(const char *unit, size_t count)
{
    return keep_string(string_format("a;b 1\n%s 1\n", repeated(unit, count).at));
}

TEST(a_stack_may_be_as_deep_as_the_limit)
{
    ck_assert_double_eq(total_of(load_text(folded_line("f;", DEPTH_LIMIT)), "f", "samples"), 1);
    assert_contains(refusal_of(folded_line("f;", DEPTH_LIMIT + 1)),
                    "test:2: a stack is deeper than the limit of 1000000 frames");
}

TEST(a_name_may_be_as_long_as_the_limit)
{
    ck_assert_double_eq(grand_total(load_text(folded_line("f", NAME_LIMIT)), "samples"), 2);
    assert_contains(refusal_of(folded_line("f", NAME_LIMIT + 1)),
                    "test:2: a name is longer than the limit");
}

TEST(a_value_may_be_as_large_as_the_limit)
{
    ck_assert_double_eq(grand_total(load_text("a;b 18446744073709551616\n"), "samples"),
                        WEIGHT_LIMIT);
    assert_contains(refusal_of("a;b 2e19\n"), "the limit of 2^64");
}

TEST(metrics_are_limited)
{
    Buffer text = {0};
    for (int i = 0; i <= METRIC_LIMIT; i++)
        buffer_format(&text, "@map%d[\n    f+1\n]: 1\n", i);
    assert_contains(refusal_of(buffer_string(&text)), "more metrics than the limit of 64");
    ARRAY_FREE(&text);
}

TEST(warnings_are_limited_but_a_cut_is_always_told)
{
    const Profile *profile = load_text(keep_string(string_format(
        "%s@ e [9 samples]\n", repeated("@ e [1 samples]\n100.0%  [2]  f @ app\n", 99).at)));
    ck_assert_uint_eq(profile->warnings.count, 22);
    assert_contains(warnings_of(profile), "left out\ntest: the file is incomplete");
}

/* Reaching these two takes gigabytes, so the profile starts with arrays that are never touched. */
#define PRETEND_FILLED(array, limit)                                   \
    do {                                                               \
        free((array)->at);                                             \
        (array)->at = memory_zeroed((limit) + 2, sizeof *(array)->at); \
        (array)->capacity = (limit) + 2;                               \
        (array)->count = (limit);                                      \
    } while (0)

TEST_EACH(functions_and_nodes_are_limited, 2)
{
    Error error = {0};
    Origin origin = {.name = "test", .fd = -1, .error = &error};
    Import import;
    import_start(&import, input_from_text(&origin, (Text){0}), "folded", NULL);
    import_name(&import, text_of("what the zeros stand for"));
    if (_i) {
        PRETEND_FILLED(&import.profile->symbols->functions, FUNCTION_LIMIT - 1);
    } else {
        PRETEND_FILLED(&import.profile->stacks.all, STACK_LIMIT);
        PRETEND_FILLED(&import.profile->stacks.links, STACK_LIMIT);
    }
    import_call(&import, ROOT, import_name(&import, text_of("the last")));
    ck_assert_ptr_null(error.message);
    import_call(&import, ROOT, import_name(&import, text_of("one too many")));
    ck_assert_ptr_null(import_finish(&import));
    input_free(import.input);
    ck_assert_ptr_nonnull(error.message);
    assert_contains(error.message, _i ? "more functions than the limit of 20000000"
                                      : "more call tree nodes than the limit of 50000000");
    error_clear(&error);
}
