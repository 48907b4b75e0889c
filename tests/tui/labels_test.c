/* Labels and time ranges, by key and by option, and the facts of a recording. */
#include "support/screen.h"
#include "support/shell.h"

static const char service[] = "serve;search=50 @t,tenant=acme,route=/search\n"
                              "serve;pay=20 @t,tenant=acme,route=/pay\n"
                              "serve;pay=25 @t,tenant=globex,route=/pay\n"
                              "collect=5";

static App *open_service(const char *options)
{
    return screen_of(sketch("x", "time", service), options);
}

TEST(the_screen_names_the_labels_and_one_key_lists_every_value_with_its_share)
{
    App *app = open_service("");
    assert_contains(screen_row(app, 1), "t by route, tenant");
    press(app, "t");
    assert_contains(row_with(app, "acme"), "70 ns 70.0%");
    assert_contains(row_with(app, "/pay"), "45 ns 45.0%");
    assert_contains(row_with(app, "[none]"), "5 ns 5.0%");
}

TEST(values_of_two_keys_narrow_each_other_and_a_new_value_replaces_the_last)
{
    App *app = open_service("");
    press(app, "tacme<Enter>t");
    assert_contains(row_with(app, "/pay"), "20 ns 28.6%");
    assert_contains(row_with(app, "globex"), "25 ns 25.0%");
    press(app, "pay<Enter>");
    assert_shows(app, "[time 20 ns]");
    press(app, "tglobex<Enter>");
    assert_shows(app, "route /pay, tenant globex");
    assert_shows(app, "[time 25 ns]");
    press(app, "uuu");
    assert_shows(app, "[time 100 ns]");
}

TEST(a_key_becomes_the_top_row_and_its_values_the_rows_of_top)
{
    App *app = open_service("");
    press(app, "ttenant<Up><Enter>");
    assert_cursor(app, "acme");
    assert_shows(app, "search");
    press(app, "2");
    assert_contains(row_with(app, "globex"), "25 ns 25.0%");
    assert_hides(app, "serve");
    press(app, "d");
    assert_shows(app, "[time 30 ns]");
}

TEST(many_threads_leave_room_for_the_other_keys_and_unfold)
{
    Buffer lines = {0};
    for (int thread = 0; thread < 100; thread++)
        buffer_format(&lines, "f=%d @w%d,zone=z%d\n", 200 - thread, thread, thread % 2);
    App *app = screen_of(sketch("x", "time", buffer_string(&lines)), "");
    ARRAY_FREE(&lines);
    press(app, "t");
    assert_shows(app, "93 more");
    assert_shows(app, "z1");
    press(app, "<Down><Down><Down><Down><Down><Down><Down><Enter><Enter>");
    assert_shows(app, "thread w7");
}

static const struct {
    const char *options, *message;
} misuses[] = {
    {"--label tenant=a", "no label 'tenant'; choose from thread"},
    {"--group-by label:tenant", "no label 'tenant'"},
    {"--label tenant", "--label needs KEY=REGEX"},
    {"--group-by line", "has no source lines"},
    {"--range 1:2", "has no times"},
    {"--range 2:1", "--range needs FROM:TO"},
    {"--range 3", "--range needs FROM:TO"},
};

TEST_EACH(asking_for_what_the_profile_lacks_is_wrong_usage, COUNT_OF(misuses))
{
    scratch_file("a", "main;parse 6\nmain;log 4\n");
    const Outcome outcome =
        shell(keep_string(string_format("flametop $T/a %s", misuses[_i].options)));
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, misuses[_i].message);
}

static const struct {
    const char *range, *stacks;
} ranges[] = {
    {"0:1", "a 1000000000\n"},
    {"1.5:3.25", "a 500000000\nb 250000000\n"},
    {"3:", "b 1000000000\n"},
    {":0.5s", "a 500000000\n"},
};

TEST_EACH(a_range_counts_from_the_first_sample, COUNT_OF(ranges))
{
    scratch_file("t", "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":7e6,\"dur\":2e6,\"pid\":1,\"tid\":1},"
                      "{\"ph\":\"X\",\"name\":\"b\",\"ts\":10e6,\"dur\":1e6,\"pid\":1,\"tid\":1}]");
    const char *command = "flametop $T/t --export folded --range";
    ck_assert_str_eq(
        output_of(keep_string(string_format("%s %s | grep -v '^#'", command, ranges[_i].range))),
        ranges[_i].stacks);
}

TEST(json_lists_each_label_heaviest_first)
{
    const Text json = written(write_json, tree_of(sketch("x", "time", service), NULL), 0);
    assert_contains(json.at, "{\"key\": \"tenant\", \"values\": [\n"
                             "  {\"value\": \"acme\", \"total\": {\"time\": 70}},\n"
                             "  {\"value\": \"globex\", \"total\": {\"time\": 25}}]}");
}

TEST(one_key_shows_the_facts_of_the_recording)
{
    Profile *profile = sketch("x", "time", service);
    ARRAY_PUSH(&profile->recordings,
               (Recording){.format = "x",
                           .command = symbols_string(profile->symbols, text_of("./serve -j4")),
                           .date = 86400 + 3600,
                           .duration = 2.5e9,
                           .interval = 4e6,
                           .lost_samples = 12});
    App *app = screen_of(profile, "");
    press(app, "!");
    assert_shows(app, "./serve -j4");
    assert_shows(app, "1970-01-02 01:00:00 UTC");
    assert_shows(app, "every 4.00 ms (250 Hz)");
    ck_assert_str_eq(row_with(app, "duration"), "duration 2.50 s");
    ck_assert_str_eq(row_with(app, "lost"), "lost samples 12");
}
