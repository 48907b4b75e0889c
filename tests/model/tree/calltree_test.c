#include "model/tree/label_table.h"
#include "support/naive.h"

TEST_EACH(each_node_has_the_weight_of_its_stacks, 30)
{
    Random random = random_seeded(_i);
    const Profile *profile = random_sketch(&random);
    const Naive naive = naive_of(profile);
    assert_tree_is(tree_of(profile, NULL), &naive);
}

TEST_EACH(a_total_is_self_plus_children, 30)
{
    Random random = random_seeded(_i);
    const CallTree *tree = tree_of(random_sketch(&random), query_of(FILTER_HIDE, "^b$"));
    const Preorder *nodes = &tree->nodes;
    for (NodeId node = ROOT; node < nodes->count; node++) {
        double sum = calltree_self(tree, node, 1);
        for (NodeId child = node + 1; child < nodes->end[node]; child = nodes->end[child]) {
            ck_assert_uint_eq(nodes->parent[child], node);
            sum += calltree_total(tree, child, 1);
        }
        ck_assert_double_eq(sum, calltree_total(tree, node, 1));
    }
}

TEST(matches_count_each_stack_once)
{
    const Profile *profile = sketch("x", "time", "a;b;a=1\nc;b=2\nc=4");
    ck_assert_double_eq(calltree_matched(tree_of(profile, NULL), (bool[]){true, true, false}, 0),
                        3);
}

TEST(thread_totals_follow_the_filters)
{
    const Profile *profile = sketch("x", "time", "a=1 @t1\nb=2 @t1\na=4 @t2");
    LabelTables tables = label_tables_of_tree(tree_of(profile, query_of(FILTER_DROP, "b")));
    ck_assert_double_eq(matrix_get(&tables.keys.at[0].totals, 0, 0), 1);
    ck_assert_double_eq(matrix_get(&tables.keys.at[0].totals, 1, 0), 4);
    label_tables_free(&tables);
}

TEST(a_tree_with_nothing_left_is_its_root)
{
    const CallTree *tree = tree_of(sketch("x", "time", "a=1"), query_of(FILTER_FOCUS, "z"));
    ck_assert_uint_eq(tree->nodes.count, 1);
    ck_assert_double_eq(calltree_total(tree, ROOT, 0), 0);
}

TEST(a_time_range_cuts_measured_samples_and_keeps_others_whole)
{
    Profile *profile = sketch("x", "time", "measured=100\nsampled=100\nlate=100");
    const double starts[] = {0, 110, 120};
    for (RecordId record = 0; record < COUNT_OF(starts); record++)
        samples_add(&profile->samples,
                    &(Sample){starts[record], 100, 100, record, 0, NO_COUNTER, record == 0});
    Query *query = query_of(FILTER_DROP, "nothing");
    query_add_range(query, 70, 120, "range");
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, query), 0), "measured 30\nsampled 100\n");
}
