#include "model/combine/compare.h"
#include "model/combine/means.h"
#include "model/combine/merge.h"
#include "support/sketch.h"

static Profile *merged(Profile *sum, const Profile *second, const Profile *third)
{
    Error error = {0};
    Merger *merger = merger_new(sum);
    ck_assert_msg(merger_add(merger, second, &error), "%s", error.message);
    ck_assert_msg(!third || merger_add(merger, third, &error), "%s", error.message);
    merger_free(merger);
    return sum;
}

static Profile *compared(Profile *profile, const Profile *base)
{
    Error error = {0};
    ck_assert_msg(profile_compare(profile, base, &error), "%s", error.message);
    return profile;
}

static const char *text_of_table(const Profile *profile, const char *metrics)
{
    return table_text(tree_of(profile, NULL), metrics);
}

/* Asserts that the function has a single row, with cost from both files. */
static void assert_one_row(const char *first, const char *second, const char *function)
{
    Profile *sum = load_file(first);
    const MetricId first_metric = profile_default_metric(sum);
    const MetricId second_metric = sum->metric_count;
    merged(sum, load_file(second), NULL);
    const Cost *costs = table_costs(table_of(tree_of(sum, NULL)), function_of(sum, function));
    ck_assert_double_gt(costs[first_metric].total, 0);
    ck_assert_double_gt(costs[second_metric].total, 0);
}

TEST(time_and_allocation_from_two_files_share_rows)
{
    assert_one_row("data/pprof/cpu.pb.gz", "data/pprof/heap.pb.gz", "main.handleRequest");
    assert_one_row("data/v8-cpuprofile/routes.cpuprofile", "data/v8-heapprofile/routes.heapprofile",
                   "distanceRow");
    assert_one_row("data/v8-heapprofile/routes.heapprofile", "data/v8-cpuprofile/routes.cpuprofile",
                   "distanceRow");
    assert_one_row("data/perf-script/before.txt.gz", "data/heaptrack/orders.heaptrack.zst",
                   "shop::read_batch(unsigned int, unsigned int)");
}

TEST(a_row_has_all_that_is_known_whichever_file_comes_first)
{
    const char *const lines[] = {"f|app=1", "f(int)|app|a.cc|7=2"};
    for (int first = 0; first < 2; first++) {
        const Profile *sum =
            merged(sketch("x", "time", lines[first]), sketch("x", "time", lines[!first]), NULL);
        ck_assert_str_eq(text_of_table(sum, "time"), "f(int)|app|a.cc|7 3/3\n");
    }
}

TEST(a_bare_name_does_not_join_two_overloads_from_later_files)
{
    const Profile *sum = merged(sketch("x", "time", "f=1"), sketch("x", "time", "f(int)=2"),
                                sketch("x", "time", "f(char)=4"));
    ck_assert_str_eq(stacks_of(sum, "time"), "f(char) 4\nf(int) 3\n");
}

TEST(metrics_of_two_formats_stay_apart)
{
    const Profile *sum =
        merged(sketch("x", "time", "f=1"), sketch("y", "time", "f=2"), sketch("y", "time", "f=4"));
    ck_assert_str_eq(text_of_table(sum, "time time:y"), "f|||0 1/1 6/6\n");
}

TEST(samples_of_different_events_stay_apart)
{
    const Profile *sum =
        merged(sketch("x", "cycles samples", "f=100 1"), sketch("x", "faults samples", "f=20 2"),
               sketch("x", "cycles samples", "f=400 4"));
    ck_assert_str_eq(text_of_table(sum, "cycles samples faults samples:faults"),
                     "f|||0 500/500 5/5 20/20 2/2\n");
}

TEST(a_base_of_another_quantity_is_refused)
{
    Error error = {0};
    ck_assert(!profile_compare(sketch("x", "cycles samples", "f=100 1"),
                               sketch("x", "faults samples", "f=20 2"), &error));
    assert_contains(keep_string(error.message), "no metric in common");
}

TEST(a_comparison_lists_new_and_vanished_functions)
{
    const Profile *profile =
        compared(sketch("x", "time", "main;new=3"), sketch("x", "time", "main;old=2\nmain=1"));
    ck_assert_str_eq(text_of_table(profile, "time"),
                     "main|||0 0/3 1/3\nnew|||0 3/3 0/0\nold|||0 0/0 2/2\n");
}

TEST(a_vanished_closure_is_not_the_one_that_moved_to_its_line)
{
    const Profile *profile = compared(sketch("x", "time", "f||a.js|15;||a.js|20=1"),
                                      sketch("x", "time", "f||a.js|5;||a.js|10=2\n||a.js|20=4"));
    assert_contains(text_of_table(profile, "time"),
                    "(anonymous)||a.js|20 1/1 2/2\n(anonymous) [base]||a.js|20 0/0 4/4\n");
}

TEST(two_builds_of_a_program_share_their_functions)
{
    const Profile *profile = compared(load_file("data/perf-script/after.txt.gz"),
                                      load_file("data/perf-script/before.txt.gz"));
    const Cost *costs =
        table_costs(table_of(tree_of(profile, NULL)), function_of(profile, "shop::price"));
    const MetricId samples = metric_of(profile, "samples");
    ck_assert_double_gt(costs[samples].total, 0);
    ck_assert_double_eq(costs[profile_base_column(profile, samples)].total, 430);
}

TEST_EACH(a_profile_against_itself_shows_no_change, 20)
{
    Random random = random_seeded(_i);
    Random again = random;
    const CallTree *tree = tree_of(compared(random_sketch(&random), random_sketch(&again)), NULL);
    for (NodeId node = ROOT; node < tree->nodes.count; node++) {
        for (MetricId metric = 0; metric < tree->profile->metric_count; metric++)
            ck_assert_double_eq(
                calltree_total(tree, node, metric),
                calltree_total(tree, node, profile_base_column(tree->profile, metric)));
    }
}

TEST_EACH(a_sum_is_what_one_file_with_both_would_give, 20)
{
    Random random = random_seeded(_i);
    const char *first = random_folded(&random);
    const char *second = random_folded(&random);
    ck_assert_str_eq(
        stacks_of(merged(load_text(first), load_text(second), NULL), "samples"),
        stacks_of(load_text(keep_string(string_format("%s%s", first, second))), "samples"));
}

TEST_EACH(a_graphs_totals_do_not_stand_for_a_sum_with_stacks, 2)
{
    Profile *parts[] = {load_text("main;leaf 10\n"), load_text("main;leaf 10\n")};
    parts[_i]->metrics[0].from_graph = true;
    matrix_add(&parts[_i]->graph.totals, function_of(parts[_i], "main"), 0, 10);
    Merger *merger = merger_new(parts[0]);
    ck_assert(merger_add(merger, parts[1], NULL));
    merger_free(merger);
    ck_assert_double_eq(total_of(parts[0], "main", "samples"), 20);
}

TEST(a_call_graph_does_not_grow_with_each_run_of_it)
{
    const char *path = "data/callgrind/calc.callgrind";
    const Profile *one = load_file(path);
    const Profile *sum = merged(load_file(path), one, one);
    ck_assert_uint_eq(sum->graph.edges.count, one->graph.edges.count);
    ck_assert_double_eq(matrix_sum(&sum->graph.edge_costs, 0),
                        3 * matrix_sum(&one->graph.edge_costs, 0));
}

TEST(a_library_is_one_module_under_the_names_that_two_tools_give_it)
{
    Profile *sum = merged(sketch("a", "time", "sort|libstdc++.so.6.0.30=1"),
                          sketch("b", "alloc", "grow|libstdc++.so.6=2\nmake|libm.so.6=4"), NULL);
    ck_assert_str_eq(text_of_table(sum, "alloc"),
                     "grow|libstdc++.so.6.0.30||0 2/2\nmake|libm.so.6||0 4/4\n"
                     "sort|libstdc++.so.6.0.30||0 0/0\n");
}

TEST(a_comparison_with_one_more_run_still_pairs_with_a_base_of_another_binary)
{
    const Profile *base = sketch("x", "time", "main|old#1;work|old#2=4\nmain|old#1;legacy|old#3=1");
    Profile *first = sketch("x", "time", "main|new#1;work|new#2=6");
    ck_assert(profile_compare(first, base, NULL));
    Profile *run = sketch("x", "time", "main|new#1;work|new#2=8");
    ARRAY_PUSH(&run->recordings, (Recording){.format = "x"});
    Profile *means = profile_with_run(first, run, NULL);
    ck_assert_uint_eq(symbols_count(means->symbols), 2);
    ck_assert(profile_compare(means, base, NULL));
    ck_assert_str_eq(stacks_of(means, "time"), "main;legacy 1 0\nmain;work 4 7\n");
    profile_free(means);
}
