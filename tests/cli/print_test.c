#include "support/shell.h"

static const struct {
    const char *options, *text;
} views[] = {
    {"--limit 2", "        6  60.0%        6  60.0%  scan\n"
                  "        4  40.0%        4  40.0%  log\n"},
    {"--view flame --width 30", "|main....................100%.\n"
                                "|parse......60.0%.|log..40.0%.\n"
                                "|scan.......60.0%.\n"},
    {"--view flame --width 30 --select parse", "|scan...................60.0%.\n"},
    {"--view tree", "       10   100%        0     0%  main\n"
                    "        6  60.0%        0     0%    parse\n"
                    "        6  60.0%        6  60.0%      scan\n"
                    "        4  40.0%        4  40.0%    log\n"},
    {"--view sandwich --select parse", "        6  60.0%        0     0%    main\n"
                                       "Callees:\n"
                                       "        6  60.0%        0     0%  parse\n"
                                       "        6  60.0%        6  60.0%    scan\n"},
    {"--by-name --limit 1", "  log\n"},
};

TEST_EACH(each_view_prints_as_text, COUNT_OF(views))
{
    scratch_file("a", "main;parse;scan 6\nmain;log 4\n");
    const char *out = output_of(keep_string(string_format("flametop $T/a %s", views[_i].options)));
    ck_assert(text_starts(text_of(out), "a (folded): samples 10\n"));
    ck_assert_msg(text_ends(text_of(out), views[_i].text), "%s", out);
}

TEST(a_timeline_prints_with_its_axis)
{
    const char *out = output_of("flametop --view timeline data/v8-cpuprofile/workers");
    assert_contains(out, "thread-3.cpuprofile");
    assert_contains(out, "|0.2 s");
    assert_contains(out, "|countPrimes...");
}

TEST(filters_and_a_second_metric_show_in_print)
{
    const char *out = output_of("flametop data/ghc-json --against alloc --drop ^GC --limit 1");
    assert_contains(out, "drop ^GC: 20.7% removed\n");
    assert_contains(out, "+69.7%  Buffer.append");
}

static const char *const ways_out[] = {
    "",
    "--view flame",
    "--view tree --group-by thread",
    "--view sandwich --select evil",
    "--view timeline",
    "--json",
    "--export svg",
    "--export speedscope",
    "--export folded",
    "--focus \"$(printf 'evil|\\033')\"",
    "--metric \"$(printf '\\033[2J')\"",
    "--base $T/old --fail-above 0",
    "$T/absent\"$(printf '\\033]0;x\\a')\"",
};

TEST_EACH(no_escape_sequence_reaches_the_output_or_a_message, COUNT_OF(ways_out))
{
    scratch_file("old", "[{\"ph\":\"X\",\"name\":\"f\",\"ts\":0,\"dur\":1,\"pid\":1,\"tid\":1}]");
    scratch_file("new\033[1m", "[{\"ph\":\"X\",\"name\":\"evil\\u001b[2J\\u0007\\r\\u009b\","
                               "\"ts\":0,\"dur\":9,\"pid\":1,\"tid\":1}]");
    const char *all =
        shell(keep_string(string_format("flametop $T/new* %s 2>&1", ways_out[_i]))).out;
    ck_assert_msg(strstr(all, "evil") || strstr(all, "flametop: "), "%s", all);
    ck_assert_ptr_null(strpbrk(all, "\033\a\r"));
    assert_lacks(all, "\xc2\x9b");
}

TEST(a_timeline_prints_its_lanes_or_the_unfolded_stacks_of_a_chosen_thread)
{
    const char *lanes = output_of("flametop --view timeline data/perf-script/threads.txt");
    assert_contains(lanes, "3 threads, busiest first: 1.4 busy on average");
    assert_contains(lanes, " loader 4453   23.0% ");
    const char *stacks = output_of(
        "flametop --view timeline --thread loader --limit 2 data/perf-script/threads.txt");
    assert_contains(stacks, "|start_thread");
    assert_lacks(stacks, "touch_pages");
}
