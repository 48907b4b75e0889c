#include "support/naive.h"

TEST_EACH(a_function_counts_once_in_each_stack, 30)
{
    Random random = random_seeded(_i);
    const Profile *profile = random_sketch(&random);
    const Naive naive = naive_of(profile);
    const Table *table = table_of(tree_of(profile, NULL));
    ck_assert_uint_eq(table->functions.count, symbols_count(profile->symbols));
    ARRAY_EACH (function, &table->functions) {
        const char letter = *function_name(profile->symbols, *function).at;
        Cost expected = {0};
        ARRAY_EACH (stack, &naive) {
            expected.self += stack->frames[strlen(stack->frames) - 1] == letter ? stack->weight : 0;
            expected.total += strchr(stack->frames, letter) ? stack->weight : 0;
        }
        ck_assert_double_eq(table_costs(table, *function)->self, expected.self);
        ck_assert_double_eq(table_costs(table, *function)->total, expected.total);
    }
}

TEST_EACH(a_table_made_in_steps_is_the_same, 10)
{
    Random random = random_seeded(_i);
    const CallTree *tree = tree_of(random_sketch(&random), NULL);
    const Table *whole = table_of(tree);
    CallTree *again = calltree_new(tree->profile, &tree->query, NULL);
    while (calltree_sum_more(again, random_below(&random, 4)))
        continue;
    ck_assert(!calltree_sum_more(again, 1));
    Table *stepped = table_new(again);
    ck_assert_uint_eq(stepped->functions.count, whole->functions.count);
    ck_assert_mem_eq(stepped->costs, whole->costs, whole->sums->known_count * sizeof(Cost));
    table_free(stepped);
    calltree_free(again);
}

TEST(ties_go_to_the_larger_total_and_then_by_name)
{
    const Profile *profile = sketch("x", "time", "c=1\nb=1\nd=1\nd;e=2\na=0");
    const Table *table = table_of(tree_of(profile, NULL));
    IdArray functions = {0};
    ARRAY_EACH (function, &table->functions)
        ARRAY_PUSH(&functions, *function);
    const Measure self = {.kind = MEASURE_VALUE};
    table_sort(table, &functions, self);
    ck_assert_str_eq(naive_spell(profile->symbols, &functions), "edbca");
    ck_assert_uint_eq(table_heaviest(table, NULL, self), functions.at[0]);
    ck_assert_uint_eq(table_heaviest(table, (bool[5]){true, true}, self),
                      function_of(profile, "b"));
    ck_assert_uint_eq(table_heaviest(table, (bool[5]){false}, self), NONE);
    ARRAY_FREE(&functions);
}

TEST(a_call_graph_keeps_its_own_totals_until_it_is_filtered)
{
    Profile *profile = sketch("x", "time", "a;b=3\na=1\nc=6");
    profile->metrics[0].from_graph = true;
    matrix_add(&profile->graph.totals, function_of(profile, "a"), 0, 5);
    matrix_add(&profile->graph.totals, function_of(profile, "c"), 0, 99);
    ck_assert_str_eq(table_text(tree_of(profile, NULL), "time"),
                     "a|||0 1/5\nb|||0 3/3\nc|||0 6/10\n");
    ck_assert_str_eq(table_text(tree_of(profile, query_of(FILTER_DROP, "c")), "time"),
                     "a|||0 1/4\nb|||0 3/3\n");
}

TEST(a_function_added_later_has_no_cost)
{
    const Profile *profile = sketch("x", "time", "a=1");
    const Table *table = table_of(tree_of(profile, NULL));
    symbols_named(profile->symbols, text_of("b"));
    ck_assert_double_eq(table_costs(table, symbols_named(profile->symbols, text_of("c")))->total,
                        0);
}
