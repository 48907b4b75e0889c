#include "support/shell.h"

static const struct {
    const char *arguments;
    int status;
    const char *message;
} verdicts[] = {
    {"10 --base $T/old $T/new", 0, "samples went from 100 to 110 (+10.0%), within the limit"},
    {"9.9% --base $T/old $T/new", 3, "what grew most:\nflametop:          +20  parse\n"},
    {"0 --base $T/new $T/old", 0, "within"},
    {"10 --base $T/old $T/new --focus parse", 3, "from 50 to 70"},
    {"0 --base $T/old $T/new --drop parse --json", 0, "from 50 to 40"},
    {"50 --base $T/old $T/cut", 1, "cannot pass"},
    {"50 --base $T/cut $T/old", 1, "cannot pass"},
    {"50 --base $T/old $T/runs", 1, "cannot pass"},
    {"5 --base $T/cut $T/new", 3, "above"},
    {"50 --base $T/old $T/new --focus misspelt", 1, "cannot pass"},
};

TEST_EACH(the_gate_passes_only_on_whole_profiles_within_the_limit, COUNT_OF(verdicts))
{
    scratch_file("old", "main;parse 50\nmain;log 50\n");
    scratch_file("new", "main;parse 70\nmain;log 40\n");
    scratch_file("cut", "main;parse 50\nmain;log 50\nmain;ex");
    scratch_file("runs/whole", "main;parse 50\nmain;log 50\n");
    scratch_file("runs/damaged", "main;parse 1\nmain;exit 1\nmain;log -1\n");
    const Outcome outcome =
        shell(keep_string(string_format("flametop --fail-above %s", verdicts[_i].arguments)));
    assert_contains(outcome.err, verdicts[_i].message);
    ck_assert_int_eq(outcome.status, verdicts[_i].status);
}

TEST(a_base_may_be_a_pipe_and_a_closed_output_costs_no_verdict)
{
    const Outcome outcome =
        shell("cat data/perf-script/before.txt.gz | { flametop --base - "
              "--fail-above 5 data/perf-script/after.txt.gz; echo $? >&2; } | :");
    assert_contains(outcome.err, "+681 ms  shop::Catalog::find\n");
    ck_assert(text_ends(text_of(outcome.err), "\n3\n"));
}
