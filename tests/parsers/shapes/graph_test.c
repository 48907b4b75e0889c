/* The graphs are written in the callgrind format, which states nothing but selves and edges. */
#include "support/fixture.h"

#include <math.h>

static const Profile *load_graph(const char *functions)
{
    return load_text(keep_string(string_format("events: A B\n%s", functions)));
}

TEST(each_metric_is_divided_by_its_own_edge_costs)
{
    const Profile *profile =
        load_graph("fn=main\ncfn=a\ncalls=1 0\n0 30 1\ncfn=b\ncalls=1 0\n0 10 7\n"
                   "fn=a\ncfn=c\ncalls=1 0\n0 30 1\n"
                   "fn=b\ncfn=c\ncalls=4 0\n0 10 7\n"
                   "fn=c\ncfn=d\ncalls=5 0\n0 40 8\nfn=d\n0 40 8\n");
    ck_assert_str_eq(stacks_of(profile, "A"), "main;a;c;d 30\nmain;b;c;d 10\n");
    ck_assert_str_eq(stacks_of(profile, "B"), "main;a;c;d 1\nmain;b;c;d 7\n");
    assert_contains(stacks_of(profile, "calls"), "main;b;c;d 4\n");
}

TEST(calls_stand_in_where_edges_have_no_cost)
{
    const Profile *profile =
        load_graph("fn=a\ncfn=c\ncalls=1 0\n0\nfn=b\ncfn=c\ncalls=3 0\n0\nfn=c\n0 8\n");
    ck_assert_str_eq(stacks_of(profile, "A"), "a;c 2\nb;c 6\n");
}

TEST(recursion_counts_once)
{
    static const char *const graph =
        "fn=main\n0 50\ncfn=even\ncalls=1 0\n0 10\n"
        "fn=even\n0 5\ncfn=odd\ncalls=1 0\n0 400\ncfn=even\ncalls=1 0\n0 90\n"
        "fn=odd\n0 3\ncfn=even\ncalls=1 0\n0 390\ncfn=leaf\ncalls=1 0\n0 2\n"
        "fn=leaf\n0 2\n";
    const Profile *profile = load_graph(graph);
    ck_assert_double_eq(total_of(profile, "even", "A"), 10);
    ck_assert_double_eq(total_of(profile, "odd", "A"), 10);
    ck_assert_uint_eq(profile->graph.edges.count, 4);
    ck_assert_str_eq(stacks_of(profile, "A"),
                     "main 50\nmain;even 5\nmain;even;odd 3\nmain;even;odd;leaf 2\n");
}

TEST(a_rare_call_does_not_turn_a_cycle_around)
{
    static const char *const graph =
        "fn=main\n0 0\ncfn=b\ncalls=1 0\n0 200\ncfn=c\ncalls=1 0\n0 100\n"
        "fn=b\n0 199\ncfn=d\ncalls=1 0\n0 1\n"
        "fn=c\n0 1\ncfn=d\ncalls=1 0\n0 100\n"
        "fn=d\n0 100\ncfn=c\ncalls=1 0\n0 1\n";
    assert_contains(stacks_of(load_graph(graph), "A"), "main;c;d 99\n");
}

TEST(cost_that_no_caller_explains_stays_at_the_top)
{
    ck_assert_str_eq(stacks_of(load_graph("fn=main\n0 1\ncfn=f\ncalls=1 0\n0 2\n"
                                          "fn=f\n0 10\n"),
                               "A"),
                     "f 8\nmain 1\nmain;f 2\n");
}

TEST(a_deep_cycle_needs_no_recursion)
{
    enum { DEPTH = 100000 };
    Buffer text = {0};
    for (int i = 0; i < DEPTH; i++)
        buffer_format(&text, "fn=f%d\n0 1\ncfn=f%d\ncalls=1 0\n0 %d\n", i, (i + 1) % DEPTH,
                      DEPTH - i - 1);
    const Profile *profile = load_graph(buffer_string(&text));
    ARRAY_FREE(&text);
    ck_assert_uint_eq(stack_depth(&profile->stacks, DEPTH), DEPTH);
    ck_assert_double_eq(total_of(profile, "f0", "A"), DEPTH);
}

/* From no edges to nearly all, with figures that contradict each other. */
TEST_EACH(any_graph_keeps_its_selves_in_whole_parts, 24)
{
    enum { MOST_FUNCTIONS = 60 };
    Random random = random_seeded(_i);
    const uint32_t count = 1 + random_below(&random, MOST_FUNCTIONS);
    uint32_t selves[MOST_FUNCTIONS][2];
    Buffer text = {0};
    for (uint32_t f = 0; f < count; f++) {
        selves[f][0] = 1 + random_below(&random, 1000000);
        selves[f][1] = random_below(&random, 3);
        buffer_format(&text, "fn=f%u\n0 %u %u\n", f, selves[f][0], selves[f][1]);
        for (uint32_t left = random_below(&random, 1 + (size_t)_i * (size_t)_i / 4); left; left--) {
            buffer_format(&text, "cfn=f%u\n", random_below(&random, count));
            buffer_format(&text, "calls=%u 0\n", random_below(&random, 3));
            buffer_format(&text, "0 %u\n", random_below(&random, 1U << (left % 24)));
        }
    }
    const Profile *profile = load_graph(buffer_string(&text));
    ARRAY_FREE(&text);

    const Table *table = table_of(tree_of(profile, NULL));
    ck_assert_uint_eq(table->functions.count, count);
    for (uint32_t f = 0; f < count; f++) {
        const FunctionId function = function_of(profile, keep_string(string_format("f%u", f)));
        ck_assert_double_eq(table_costs(table, function)[0].self, selves[f][0]);
        ck_assert_double_eq(table_costs(table, function)[1].self, selves[f][1]);
    }
    size_t fractional = 0;
    for (size_t record = 0; record < profile->records.count; record++)
        fractional += fmod(weights_get(&profile->weights, record, 0), 1) != 0;
    ck_assert_uint_eq(fractional, 0);
}
