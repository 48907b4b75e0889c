#include "cli/gate.h"
#include "model/combine/compare.h"
#include "support/shell.h"
#include "support/sketch.h"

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
    {"50 --base $T/old $T/new --focus misspelt", 1, "nothing to compare"},
    {"50 --base $T/old $T/renamed --focus parse", 1, "match only in the base"},
    {"50 --base $T/old $T/zero", 1, "no samples at all"},
    {"5 --base $T/old --base $T/renamed $T/new", 1, "sum of 2 files and the profile of 1"},
    {"5 --base $T/old $T/new $T/renamed", 1, "--sum"},
    {"5 --sum --base $T/old --base $T/renamed $T/new", 0, "from 200 to 110"},
    {"5 --sum --base $T/old $T/new $T/renamed", 3, "from 100 to 210"},
    {"5 --base $T/nanoseconds $T/new", 1, "they name no unit"},
    /* A build has as many files as it needs. */
    {"5 --base data/trace-event/geometry $(ls data/trace-event/geometry/*json* | head -1)", 0,
     "within"},
    {"5 --base data/ghc-timings/search $(find data/ghc-timings/search -type f | head -1)", 0,
     "within"},
    /* Only the files that have the metric count. */
    {"5 --metric cpu --base data/pprof/cpu.pb.gz --base data/pprof/heap.pb.gz data/pprof/cpu.pb.gz",
     0, "within"},
    {"5 --base data/pprof/cpu.pb.gz --base data/pprof/heap.pb.gz data/pprof/heap.pb.gz", 1,
     "only the base has the metric 'cpu'"},
    {"5 --metric alloc_space --base data/pprof/cpu.pb.gz --base data/pprof/heap.pb.gz "
     "data/pprof/heap.pb.gz",
     0, "within"},
};

TEST_EACH(the_gate_passes_only_on_whole_profiles_within_the_limit, COUNT_OF(verdicts))
{
    scratch_file("old", "main;parse 50\nmain;log 50\n");
    scratch_file("new", "main;parse 70\nmain;log 40\n");
    scratch_file("renamed", "main;read 50\nmain;log 50\n");
    scratch_file("zero", "main;parse 0\n");
    scratch_file("nanoseconds", "main;parse 50000000\nmain;log 50000000\n");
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

static void write_node_profile(const char *name, int busy_samples)
{
    enum { SAMPLES = 10 };
    Buffer samples = {0};
    for (int i = 0; i < SAMPLES; i++)
        buffer_format(&samples, "%s%d", i ? "," : "", i < busy_samples ? 3 : 2);
    scratch_file(
        name,
        keep_string(string_format(
            "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2,3]},"
            "{\"id\":2,\"callFrame\":{\"functionName\":\"(idle)\"}},"
            "{\"id\":3,\"callFrame\":{\"functionName\":\"serve\",\"url\":\"a.js\"}}],"
            "\"startTime\":0,\"endTime\":10000,\"samples\":[%s],"
            "\"timeDeltas\":[0,1000,1000,1000,1000,1000,1000,1000,1000,1000]}",
            buffer_string(&samples))));
    ARRAY_FREE(&samples);
}

TEST(idle_time_hides_no_growth)
{
    write_node_profile("old", 2);
    write_node_profile("new", 8);
    const Outcome outcome = shell("flametop --fail-above 7 --base $T/old $T/new --json");
    ck_assert_int_eq(outcome.status, 3);
    assert_contains(outcome.err, "busy time went from 2.00 ms to 8.00 ms");
    assert_contains(outcome.out, "\"gate\": {\"metric\": \"time\", \"change_percent\": 300, "
                                 "\"limit_percent\": 7, \"verdict\": \"fail\", "
                                 "\"grew\": [\"serve\"], ");
    assert_contains(output_of("flametop --base $T/old $T/new"), "time 8.00 ms busy x4.0");
    ck_assert_int_eq(shell("flametop --fail-above 7 --base $T/new $T/old").status, 0);
    output_of("cd $T; flametop old -o old.folded; flametop new -o new.folded");
    ck_assert_int_eq(shell("cd $T; flametop --fail-above 7 --base old.folded new.folded").status,
                     3);
    ck_assert_int_eq(shell("flametop --fail-above 7 --base $T/old $T/new --group-by file").status,
                     3);
}

TEST(sums_of_unequal_numbers_of_runs_show_no_percentage)
{
    scratch_file("old/1", "main;a 100\n");
    scratch_file("old/2", "main;a 100\n");
    scratch_file("new", "main;a 120\n");
    assert_contains(shell("flametop --base $T/old $T/new").out,
                    "new vs old, 1 vs 2 files (folded): samples 120 vs 200\n");
    assert_contains(shell("flametop --base $T/old $T/new --fail-above 5 --json").out,
                    "\"change_percent\": null, \"limit_percent\": 5, \"verdict\": \"fail\"");
}

TEST_EACH(a_folded_export_compares_in_the_unit_that_it_has, 2)
{
    const char *const paths[] = {"data/perf-script/before.txt.gz", "data/perf-script/after.txt.gz"};
    const char *const sides[] = {_i ? paths[0] : "$T/x.folded", _i ? "$T/x.folded" : paths[1]};
    const Outcome direct = shell(
        keep_string(string_format("flametop --fail-above 5 --base %s %s", paths[0], paths[1])));
    const Outcome outcome = shell(keep_string(
        string_format("flametop %s -o $T/x.folded; flametop --fail-above 5 --base %s %s", paths[_i],
                      sides[0], sides[1])));
    ck_assert_int_eq(outcome.status, 3);
    const char *totals = strstr(direct.err, " went from");
    assert_contains(outcome.err, keep_string(strndup(totals, strcspn(totals, "\n"))));
}

static Verdict judge_recordings(Recording old, Recording new)
{
    Profile *profile = sketch("x", "samples", "f=100");
    Profile *base = sketch("x", "samples", "f=100");
    old.metrics = new.metrics = metric_bit(0);
    ARRAY_PUSH(&base->recordings, old);
    ARRAY_PUSH(&profile->recordings, new);
    ck_assert(profile_compare(profile, base, NULL));
    const Verdict verdict =
        gate_judge(&(Gate){.limit_percent = 5}, blame_of(tree_of(profile, NULL)));
    keep(verdict.doubt, free);
    return verdict;
}

TEST(samples_that_were_never_taken_hide_no_growth)
{
    const Recording plain = {.interval = 1e6};
    ck_assert_int_eq(judge_recordings(plain, (Recording){.lost_samples = 2}).kind, VERDICT_WITHIN);
    assert_contains(judge_recordings(plain, (Recording){.lost_samples = 20}).doubt, "lost");
    assert_contains(judge_recordings(plain, (Recording){.interval = 1e7}).doubt, "different rates");
}

#define SAMPLE(period, event) "app 1 1.0: " period " " event ":\n\t1 work (/bin/app)\n\n"

static const struct {
    const char *old, *new;
    int status;
} events[] = {
    {SAMPLE("100", "cycles:u"), SAMPLE("200", "cycles:P"), 3},
    {SAMPLE("100", "cycles:u"), SAMPLE("100", "cycles:P"), 0},
    {SAMPLE("100", "cycles:u"), SAMPLE("10", "cycles:k"), 1},
    {SAMPLE("100", "cpu_core/cycles/") SAMPLE("1", "cpu_atom/cycles/"),
     SAMPLE("100", "cpu_core/cycles/") SAMPLE("90", "cpu_atom/cycles/"), 1},
    {SAMPLE("100", "cpu-clock") SAMPLE("1", "page-faults"), SAMPLE("1", "page-faults"), 1},
};

TEST_EACH(events_compare_by_what_they_count, COUNT_OF(events))
{
    scratch_file("old", events[_i].old);
    scratch_file("new", events[_i].new);
    ck_assert_int_eq(shell("flametop --fail-above 5 --base $T/old $T/new").status,
                     events[_i].status);
}

TEST(a_metric_is_named_without_its_sampling_terms)
{
    scratch_file("a", SAMPLE("7", "cpu-clock/freq=999/") SAMPLE("3", "page-faults/period=3/"));
    ck_assert_str_eq(output_of("flametop $T/a --metric page-faults --export folded"), "work 3\n");
}

TEST(the_line_of_a_cause_is_not_its_call_to_another_cause)
{
    scratch_file("old", "order (a.py:3) 1000\norder (a.py:9);receipt (a.py:20) 1000\n");
    scratch_file("new", "order (a.py:3) 2000\norder (a.py:9);receipt (a.py:20) 5000\n");
    const char *err = shell("flametop --base $T/old $T/new --fail-above 5").err;
    assert_contains(err, "from 1000 to 5000, at a.py:20");
    assert_contains(err, "from 1000 to 2000, at a.py:3");
}

TEST(a_metric_that_the_base_did_not_record_is_not_new)
{
    output_of("cp data/pprof/cpu.pb.gz $T/new; flametop $T/new --metric samples -o $T/old.folded");
    const char *table = output_of("flametop --base $T/old.folded $T/new --width 200");
    assert_contains(table, "cpu 940 ms (no base), samples 94 0%");
    assert_lacks(table, " new ");
    const char *chosen = output_of("flametop --base $T/old.folded $T/new --metric cpu");
    assert_contains(chosen, "  no base  ");
    assert_lacks(chosen, " new ");
    assert_lacks(chosen, "cause");
    assert_lacks(output_of("flametop --base $T/old.folded $T/new --export markdown"), "`cpu`");
    const Outcome outcome =
        shell("flametop --base $T/old.folded $T/new --metric cpu --fail-above 5");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "the base did not record 'cpu'");
}
