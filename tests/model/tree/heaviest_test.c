#include "model/combine/compare.h"
#include "model/tree/heaviest.h"
#include "model/tree/table.h"
#include "support/sketch.h"

static const char *name_of(const CallTree *tree, FunctionId function)
{
    return function == NONE ? "" : function_name(tree->symbols, function).at;
}

TEST_EACH(they_have_the_figures_and_the_order_of_the_whole_table, 40)
{
    Random random = random_seeded(_i);
    const CallTree *tree = tree_of(random_sketch(&random), NULL);
    const Measure self = {.kind = MEASURE_VALUE, .metric = (MetricId)_i % 2};
    Heaviest heaviest;
    heaviest_find(&heaviest, tree, self);
    Table *table = table_new(tree);
    IdArray rows = table_rows(table);
    table_sort(table, &rows, self);
    ck_assert_uint_le(heaviest.count, rows.count);
    for (size_t rank = 0; rank < rows.count; rank++) {
        const double expected = table_costs(table, rows.at[rank])[self.metric].self;
        if (rank >= heaviest.count) {
            ck_assert_double_eq(expected, 0);
            continue;
        }
        const Heavy *heavy = &heaviest.at[rank];
        ck_assert_double_eq(heavy->self.after, expected);
        ck_assert_double_eq(table_costs(table, heavy->function)[self.metric].self, expected);
    }
    ARRAY_FREE(&rows);
    table_free(table);
}

TEST(the_caller_is_summed_over_all_stacks_and_found_beyond_a_recursion)
{
    const CallTree *tree = tree_of(load_text("a;sort;walk 20\nb;sort;walk;walk;walk 40\n"
                                             "c;walk 30\nc;walk;x;walk 10\ntop 5\n"),
                                   NULL);
    Heaviest heaviest;
    heaviest_find(&heaviest, tree, (Measure){.kind = MEASURE_VALUE});
    heaviest_find_callers(&heaviest, tree, HEAVIEST_LIMIT);
    ck_assert_uint_eq(heaviest.count, 2);
    ck_assert_str_eq(name_of(tree, heaviest.at[0].caller), "sort");
    ck_assert_double_eq(heaviest.at[0].caller_share, 0.6);
    ck_assert_str_eq(name_of(tree, heaviest.at[1].caller), "");
}

TEST(a_long_list_keeps_its_heaviest_end)
{
    Buffer text = {0};
    for (int i = 1; i <= 3 * HEAVIEST_LIMIT; i++)
        buffer_format(&text, "main;f%d %d\n", i, i);
    const CallTree *tree = tree_of(load_bytes(buffer_text(&text)), NULL);
    Heaviest heaviest;
    heaviest_find(&heaviest, tree, (Measure){.kind = MEASURE_VALUE});
    ck_assert_uint_eq(heaviest.count, HEAVIEST_LIMIT);
    for (size_t rank = 0; rank < heaviest.count; rank++)
        ck_assert_double_eq(heaviest.at[rank].self.after, (double)(3UL * HEAVIEST_LIMIT - rank));
    ARRAY_FREE(&text);
}

TEST(a_comparison_ranks_by_the_size_of_the_change_and_blames_the_caller_that_changed)
{
    Profile *profile = load_text("big;copy 500\nsmall;copy 40\nsame 900\n");
    ck_assert(profile_compare(profile, load_text("big;copy 500\nsmall;copy 10\nsame 900\nold 70\n"),
                              &(Error){0}));
    const CallTree *tree = tree_of(profile, NULL);
    Heaviest heaviest;
    heaviest_find(&heaviest, tree, (Measure){.kind = MEASURE_CHANGE});
    heaviest_find_callers(&heaviest, tree, HEAVIEST_LIMIT);
    ck_assert_uint_eq(heaviest.count, 2);
    ck_assert_str_eq(name_of(tree, heaviest.at[0].function), "old");
    ck_assert_str_eq(name_of(tree, heaviest.at[1].caller), "small");
}
