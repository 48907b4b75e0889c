#include "cli/gate.h"
#include "model/combine/compare.h"
#include "model/stats/sampling.h"
#include "support/simulation.h"
#include "support/sketch.h"

enum { PAIRS = 140 };

typedef struct {
    int failed, named_first;
    int with_false_finding; /* Pairs in which some function's change passed for more than noise. */
} Tally;

static Comparand total_of_function(const Table *table, FunctionId function)
{
    return (Comparand){.function = function,
                       .inclusive = true,
                       .values = costs_change(table->tree, table_costs(table, function), 0, true)};
}

static bool has_finding(const CallTree *tree)
{
    Table *table = table_new(tree);
    Noise noise = {.tree = tree};
    bool is_found = false;
    ARRAY_EACH (function, &table->functions) {
        const Comparand figure = total_of_function(table, *function);
        is_found |= figure.values.before != figure.values.after && !noise_explains(&noise, figure);
    }
    noise_free(&noise);
    table_free(table);
    return is_found;
}

static Tally judge_pairs(int seed, Program program, uint32_t base_runs, uint32_t runs)
{
    Random random = random_seeded(seed);
    Tally tally = {0};
    for (int pair = 0; pair < PAIRS; pair++) {
        program.planted = random_below(&random, SIMULATED_STEPS);
        Profile *profile = simulate_comparison(&random, program, base_runs, runs);
        CallTree *tree = calltree_new(profile, &(Query){0}, NULL);
        const Verdict verdict = gate_judge(&(Gate){.limit_percent = 5}, blame_of(tree));
        char planted[16];
        snprintf(planted, sizeof planted, "step%u", program.planted);
        tally.failed += !verdict_passes(&verdict);
        tally.named_first +=
            verdict.causes.count &&
            text_is(function_name(tree->symbols, verdict.causes.at[0].function), planted);
        tally.with_false_finding += program.growth == 0 && has_finding(tree);
        free(verdict.doubt);
        calltree_free(tree);
        profile_free(profile);
    }
    return tally;
}

static const Program programs[] = {
    {.samples = 1500, .noise = 0.03}, /* Its samples' own error makes that 4%. */
    {.samples = 1e6, .noise = 0.04, .function_noise = 0.04},
};

TEST_EACH(five_runs_a_side_seldom_fail_unchanged_code, COUNT_OF(programs))
{
    const Tally tally = judge_pairs(_i, programs[_i], 5, 5);
    ck_assert_int_le(tally.failed, PAIRS / 20);
    ck_assert_int_le(tally.with_false_finding, PAIRS / 10);
}

TEST_EACH(five_runs_a_side_catch_a_regression_and_name_its_cause, COUNT_OF(programs))
{
    Program program = programs[_i];
    program.growth = 0.2;
    const Tally tally = judge_pairs(_i, program, 5, 5);
    ck_assert_int_ge(tally.failed, PAIRS * 19 / 20);
    ck_assert_int_ge(tally.named_first, tally.failed * 9 / 10);
}

TEST_EACH(few_runs_seldom_show_a_change_in_unchanged_code, 3)
{
    const uint32_t runs[][2] = {{1, 1}, {4, 1}, {2, 2}};
    const Tally tally = judge_pairs(_i, (Program){.samples = 300}, runs[_i][0], runs[_i][1]);
    ck_assert_int_le(tally.with_false_finding, PAIRS / 10);
}

static bool is_noise(const char *metrics, const char *before, const char *after)
{
    Profile *profile = sketch("x", metrics, after);
    ck_assert(profile_compare(profile, sketch("x", metrics, before), NULL));
    const Table *table = table_of(tree_of(profile, NULL));
    Noise noise = {.tree = table->tree};
    const bool explains =
        noise_explains(&noise, total_of_function(table, function_of(profile, "f")));
    noise_free(&noise);
    return explains;
}

TEST(a_few_samples_are_noise_and_exact_figures_never_are)
{
    ck_assert(is_noise("time samples", "g=900 90", "g=900 90\nf=10 1"));
    ck_assert(is_noise("time samples", "g=900 90\nf=10 1", "g=900 90"));
    ck_assert(is_noise("time samples", "g=900 90\nf=10 1", "g=900 90\nf=20 2"));
    ck_assert(is_noise("time samples", "f=900 90", "f=1100 110"));
    ck_assert(!is_noise("time samples", "g=900 90", "g=900 90\nf=120 12"));
    ck_assert(!is_noise("time samples", "f=90000 9000", "f=110000 11000"));
    ck_assert(!is_noise("time", "g=900", "g=900\nf=1"));
    ck_assert(!is_noise("alloc samples", "g=900 90", "g=900 90\nf=10 1"));
}

TEST(a_metric_is_sampled_when_a_count_lies_on_its_records)
{
    const Profile *profile = sketch("x", "cycles wait samples", "a=30 0 3\nb=10 0 1\nc=0 7 0");
    ck_assert_double_eq(sample_cost(profile, metric_of(profile, "cycles")), 10);
    ck_assert_double_eq(sample_cost(profile, metric_of(profile, "wait")), 0);
    const Profile *heap = load_file("data/pprof/heap.pb.gz");
    ck_assert_double_gt(sample_cost(heap, metric_of(heap, "alloc_space")), 1);
    const Profile *exact = load_file("data/heaptrack/orders.heaptrack.zst");
    for (MetricId metric = 0; metric < exact->metric_count; metric++)
        ck_assert_double_eq(sample_cost(exact, metric), 0);
}

static const struct {
    const char *path, *metric;
} sampled_heaps[] = {
    {"data/pprof/heap.pb.gz", "alloc_space"},
    {"data/pprof/heap.pb.gz", "alloc_objects"},
    {"data/pprof-legacy/heap.txt", "inuse_space"},
    {"data/v8-heapprofile/routes.heapprofile", "alloc"},
    {"data/jfr/ledger.jfr", "alloc"},
};

TEST_EACH(sampled_allocation_is_not_exact_nor_is_its_export, COUNT_OF(sampled_heaps))
{
    const Profile *profile = load_file(sampled_heaps[_i].path);
    const MetricId metric = metric_of(profile, sampled_heaps[_i].metric);
    const double cost = sample_cost(profile, metric);
    ck_assert_double_ge(cost, 1);
    ck_assert_double_lt(cost, profile_total(profile, metric));
    const Profile *again = load_bytes(written(write_pprof, tree_of(profile, NULL), metric));
    ck_assert_double_eq_tol(sample_cost(again, metric_of(again, sampled_heaps[_i].metric)), cost,
                            1);
}

TEST(folded_stacks_of_nanoseconds_show_the_weight_of_a_sample)
{
    const char *periods = "a 1001001\nb 1001001\nc 1001001\nd 1001001\ne 7007007\n";
    ck_assert_double_eq(sample_cost(load_bytes(text_of(periods)), 0), 1001001);
    ck_assert_double_eq(sample_cost(load_bytes(text_of("a 50\nb 50\nc 50\nd 50\ne 350\n")), 0), 1);
    ck_assert_double_eq(sample_cost(load_bytes(text_of("a 1000000\nb 3000000\n")), 0), 1);
}
