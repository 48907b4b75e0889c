#include "support/shell.h"

static void write_inputs(void)
{
    scratch_file("a", "main;parse;parse;scan 6\nmain;log 4\n");
    scratch_file("b", "main;log 1\nmain;exit 2\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *message;
} mistakes[] = {
    {"--frobnicate $T/a", 2, "unknown option '--frobnicate'"},
    {"--reverse $T/a", 2, "unknown option '--reverse'; try --invert"},
    {"--fo=x $T/a", 2, "try --format or --focus"},
    {"--export json $T/a", 2, "--json writes the table"},
    {"--range 1MB: $T/a", 2, "--range needs FROM:TO"},
    {"-z $T/a", 2, "unknown option '-z'"},
    {"$T/a --view", 2, "--view needs an argument"},
    {"--json=1 $T/a", 2, "--json takes no argument"},
    {"--view pie $T/a", 2, "choose from flame, top, sandwich, tree, timeline"},
    {"--limit -1 $T/a", 2, "--limit needs a whole number"},
    {"--width 0 $T/a", 2, "--width must be from 1"},
    {"--focus '(' $T/a", 2, "bad pattern '('"},
    {"--json --export svg $T/a", 2, "choose one of"},
    {"--metric time $T/a", 2, "no metric 'time'; choose from samples"},
    {"--fail-above 5 $T/a", 2, "--fail-above needs --base"},
    {"--fail-above nan --base $T/a $T/a", 2, "needs a percentage"},
    {"--base - < $T/a", 2, "cannot be both"},
    {"$T/absent", 1, "absent: No such file"},
    {"--base $T/absent $T/a", 1, "absent: No such file"},
    {"--format pprof $T/a", 1, "/a"},
    {"--select absent $T/a", 1, "no function matches --select"},
    {"--view timeline $T/a", 1, "no timeline"},
    {"", 1, "standard input"},
};

TEST_EACH(a_mistake_gets_its_status_and_a_message_and_no_output, COUNT_OF(mistakes))
{
    write_inputs();
    const Outcome outcome =
        shell(keep_string(string_format("flametop %s", mistakes[_i].arguments)));
    assert_contains(outcome.err, mistakes[_i].message);
    ck_assert(text_starts(text_of(outcome.err), "flametop: "));
    ck_assert_int_eq(outcome.status, mistakes[_i].status);
    ck_assert_str_eq(outcome.out, "");
}

static const struct {
    const char *arguments, *stacks;
} queries[] = {
    {"--focus scan $T/a", "main;parse;parse;scan 6\n"},
    {"--drop scan - < $T/a", "main;log 4\n"},
    {"--hide 'parse|log' $T/a", "main 4\nmain;scan 6\n"},
    {"--invert --flatten-recursion $T/a", "log;main 4\nscan;parse;main 6\n"},
    {"--drop parse $T/a $T/b", "main;exit 2\nmain;log 5\n"},
    {"--drop parse $T/a $T/b $T/./a", "main;exit 2\nmain;log 5\n"},
    {"--drop parse $T", "main;exit 2\nmain;log 5\n"},
    {"--thread 'b$' $T/a $T/b", "main;exit 2\nmain;log 1\n"},
    {"--group-by thread --focus log $T", "a;main;log 4\nb;main;log 1\n"},
};

TEST_EACH(inputs_merge_and_filters_reach_an_export, COUNT_OF(queries))
{
    write_inputs();
    ck_assert_str_eq(output_of(keep_string(string_format(
                         "flametop --export folded %s | LC_ALL=C sort", queries[_i].arguments))),
                     queries[_i].stacks);
}

TEST(a_directory_says_what_it_read_and_skipped)
{
    write_inputs();
    scratch_file("deeper/README", "Nothing to see.\n");
    assert_contains(shell("flametop $T").err, "read 2 folded files, skipped 1");
}

TEST(questions_need_no_input)
{
    assert_contains(output_of("flametop --json --help"), "Usage: flametop");
    assert_contains(output_of("flametop --list-formats"), "\nperf-script ");
    assert_contains(output_of("flametop -V"), "flametop ");
}
