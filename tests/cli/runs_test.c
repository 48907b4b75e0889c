#include "support/shell.h"

#include <jansson.h>

/* Each run is folded text with a count for `work` and one for `rest`. */
static void write_runs(const char *side, const int (*runs)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        scratch_file(
            keep_string(string_format("%s/%zu.folded", side, i)),
            keep_string(string_format("main;work %d\nmain;rest %d\n", runs[i][0], runs[i][1])));
}

static const int steady[][2] = {{1000, 9000}, {1010, 9050}, {990, 8950}};
static const int slower[][2] = {{2000, 9000}, {2020, 9020}};
static const int erratic[][2] = {{1000, 8000}, {1000, 12000}};

TEST(runs_give_means_whatever_their_number)
{
    write_runs("old", steady, COUNT_OF(steady));
    write_runs("new", slower, COUNT_OF(slower));
    const Outcome outcome = shell("flametop --runs --base $T/old $T/new --fail-above 5 --json");
    ck_assert_int_eq(outcome.status, 3);
    assert_contains(outcome.out, "\"total\": 11020, \"base_total\": 10000");
    assert_contains(outcome.out, "\"runs\": 2, \"base_runs\": 3");
    assert_contains(outcome.out, "\"change_percent\": 10.2, \"limit_percent\": 5, \"verdict\": "
                                 "\"fail\", \"grew\": [\"work\"]");
    assert_contains(outcome.err, "+1010  work\n");
    assert_contains(outcome.err, "called from main\n");
    assert_contains(outcome.err,
                    "means of 3 and 2 runs, whose noise could explain a change of 1.5%");
    assert_lacks(outcome.err, "too noisy");
    ck_assert_str_eq(output_of("flametop --runs $T/new --export folded | sort"),
                     "main;rest 9010\nmain;work 2010\n");
}

TEST(growth_within_noise_passes_and_says_how_many_runs_would_tell)
{
    write_runs("old", steady, COUNT_OF(steady));
    write_runs("new", erratic, COUNT_OF(erratic));
    const Outcome outcome = shell("flametop --runs --base $T/old $T/new --fail-above 5 --json");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "(+10.0%), above the limit of +5% but within noise");
    assert_contains(outcome.err, "too noisy to see a change of 5%; about 84 runs a side would do");
    assert_contains(outcome.out, "\"runs_needed\": 84");
}

TEST(single_runs_keep_to_the_limit_and_give_their_sampling_error)
{
    scratch_file("old", "main;a 100\n");
    scratch_file("new", "main;a 110\n");
    const Outcome outcome = shell("flametop --runs --base $T/old $T/new --fail-above 5");
    ck_assert_int_eq(outcome.status, 3);
    assert_contains(outcome.err, "sampling error could explain a change of 28.4%");
    assert_lacks(shell("flametop --fail-above 5 --base data/callgrind/calc.callgrind "
                       "data/callgrind/calc.callgrind")
                     .err,
                 "sampling");
}

TEST(equal_runs_show_no_change_though_their_means_round)
{
    static const int runs[][2] = {{1, 3}, {2, 3}, {4, 4}, {1, 3}, {2, 3},
                                  {4, 4}, {1, 3}, {2, 3}, {4, 4}};
    write_runs("old", runs, 3);
    write_runs("new", runs, COUNT_OF(runs));
    assert_contains(output_of("flametop --runs --base $T/old $T/new --fail-above 0 --json"),
                    "\"change_percent\": 0,");
}

TEST(each_metric_has_the_runs_that_recorded_it)
{
    const char *alone = output_of("flametop data/pprof/heap.pb.gz --export folded");
    output_of("cp data/pprof/cpu.pb.gz $T/again.pb.gz");
    const char *among =
        output_of("flametop --runs data/pprof/heap.pb.gz data/pprof/cpu.pb.gz $T/again.pb.gz "
                  "--export folded");
    ck_assert_uint_eq(strlen(among), strlen(alone));
    assert_contains(output_of("flametop --runs data/pprof $T/again.pb.gz --metric cpu --json"),
                    "\"runs\": 2");
}

TEST(with_sum_a_directory_is_one_run)
{
    write_runs("first", steady, COUNT_OF(steady));
    write_runs("second", slower, COUNT_OF(slower));
    const char *out = output_of("flametop --runs --sum $T/first $T/second $T/first --json");
    assert_contains(out, "\"total\": 26020");
    assert_contains(out, "\"runs\": 2");
}

TEST(runs_share_their_threads_and_have_no_times)
{
    output_of("cp data/perf-script/threads.txt $T/a; cp $T/a $T/b");
    ck_assert_str_eq(output_of("flametop --runs $T/a $T/b --group-by thread --export folded"),
                     output_of("flametop $T/a --group-by thread --export folded"));
    assert_contains(shell("flametop --runs $T/a $T/b --range 0:1").err, "runs have no times");
    assert_contains(shell("flametop --runs $T/a $T/b --view timeline").err, "runs have no times");
    assert_contains(shell("flametop --runs $T/a $T/b --view heap").err, "runs have no times");
}

TEST(the_spread_of_a_total_is_about_that_total)
{
    scratch_file("runs/1", "(idle) 900\nserve 100\n");
    scratch_file("runs/2", "(idle) 700\nserve 300\n");
    assert_contains(output_of("flametop --runs $T/runs"), "samples 1000\n");
    assert_contains(output_of("flametop --runs $T/runs --base $T/runs --export markdown"),
                    "| 200 &plusmn;70.7% |");
}

TEST(json_honours_the_limit)
{
    scratch_file("a", "x 3\ny 2\nz 1\n");
    json_t *report = json_loads(output_of("flametop $T/a --json --limit 2"), 0, NULL);
    ck_assert_uint_eq(json_array_size(json_object_get(report, "functions")), 2);
    json_decref(report);
}

TEST(java_samples_add_up_and_compare_whatever_else_was_recorded)
{
    assert_contains(output_of("flametop data/jfr/ledger.jfr data/jfr/depot.jfr"), "samples 170");
    assert_contains(output_of("flametop --base data/jfr/ledger.jfr data/jfr/depot.jfr"),
                    "samples 23 -84.4%");
}
