#include "model/combine/compare.h"
#include "model/combine/merge.h"
#include "support/sketch.h"

/* The figures of a function of the tree on one side, found by its name. */
static Cost cost_on_side(const Table *table, Text name, MetricId column)
{
    ARRAY_EACH (function, &table->functions) {
        if (text_equals(function_name(table->tree->symbols, *function), name))
            return table_costs(table, *function)[column];
    }
    return (Cost){0};
}

static void assert_side(const CallTree *comparison, MetricId first, const CallTree *alone)
{
    const Table *table = table_of(comparison);
    const Table *expected = table_of(alone);
    ARRAY_EACH (function, &table->functions) {
        const Text name = function_name(comparison->symbols, *function);
        for (MetricId metric = 0; metric < alone->column_count; metric++) {
            const Cost cost = table_costs(table, *function)[first + metric];
            ck_assert_double_eq(cost.self, cost_on_side(expected, name, metric).self);
            ck_assert_double_eq(cost.total, cost_on_side(expected, name, metric).total);
        }
    }
    ck_assert_double_eq(calltree_total(comparison, ROOT, first), calltree_total(alone, ROOT, 0));
}

TEST_EACH(each_side_has_the_figures_that_it_has_alone_under_any_query, 100)
{
    static const FilterKind kinds[] = {FILTER_HIDE, FILTER_ONLY, FILTER_FOCUS, FILTER_DROP};
    Random random = random_seeded(_i);
    const Profile *newer = random_sketch(&random);
    const Profile *base = random_sketch(&random);
    Profile *profile = keep_profile(profile_copy(newer));
    ck_assert(profile_compare(profile, base, NULL));
    Query *query = query_of(kinds[random_below(&random, COUNT_OF(kinds))], "^[ac]$");
    query->flatten_recursion = random_below(&random, 2);
    const CallTree *tree = tree_of(profile, query);
    assert_side(tree, 0, tree_of(newer, query));
    assert_side(tree, profile_base_column(profile, 0), tree_of(base, query));
}

TEST(the_metrics_of_a_base_may_come_in_another_order)
{
    Profile *profile = sketch("x", "time alloc wait", "a=1 2 3");
    ck_assert(
        profile_compare(profile, sketch("x", "alloc other time", "a=20 7 10\nb=40 7 30"), NULL));
    ck_assert_str_eq(stacks_of(profile, "time"), "a 10 1\nb 30 0\n");
    ck_assert_str_eq(stacks_of(profile, "alloc"), "a 20 2\nb 40 0\n");
    ck_assert_str_eq(stacks_of(profile, "wait"), "a 0 3\n");
}

TEST(only_the_newer_side_of_a_comparison_is_a_base)
{
    Profile *profile = load_text("a 5\n");
    ck_assert(profile_compare(profile, load_text("a 1 2\nb 3 0\n"), NULL));
    ck_assert_str_eq(stacks_of(profile, "samples"), "a 2 5\n");
    ck_assert_uint_eq(tree_of(profile, NULL)->nodes.count, 2);
}

/* The viewer keeps its base, and a report frees it at once. */
TEST(comparisons_share_a_trimmed_base_and_outlive_it)
{
    Profile *base = profile_copy(sketch("x", "time", "f||a.c|1#2;g||a.c|8#9=4"));
    profile_trim_to_base(base, false);
    Profile *first = profile_copy(sketch("x", "time", "f||a.c|1#2=1"));
    Profile *second = sketch("x", "time", "f||a.c|1#2=2");
    ck_assert(profile_compare(first, base, NULL) && profile_compare(second, base, NULL));
    ck_assert_ptr_eq(second->weights.sides[SIDE_BASE].cells.at,
                     base->weights.sides[SIDE_NEWER].cells.at);
    ck_assert_ptr_eq(second->locations.base_traces.items.at, base->locations.traces.items.at);
    profile_free(base);
    profile_free(first);
    const Query by_line = {.grouping = GROUP_BY_LINE};
    ck_assert_str_eq(stacks_of_tree(tree_of(second, &by_line), 0),
                     "f (a.c:2) 0 2\nf (a.c:2);g (a.c:9) 4 0\n");
}
