/* Cost by line: in a function's own table, as a grouping, and in exports. */
#include "model/tree/line_table.h"
#include "support/sketch.h"

enum { SEEDS = 30 };

static const char traced[] = "main#3;work#10;^step#20=5 @a\n"
                             "main#3;work#11=2 @b\n"
                             "main#4;work#10;work#10;work#12=8 @a";

TEST(a_line_has_its_own_cost_and_that_of_its_calls_and_recursion_counts_once)
{
    const Profile *profile = sketch("x", "time", traced);
    ck_assert_str_eq(lines_of(profile, "main", "time"), "3 0 7\n4 0 8\n");
    ck_assert_str_eq(lines_of(profile, "work", "time"), "10 0 13\n11 2 2\n12 8 8\n");
}

TEST(lines_follow_labels_hiding_and_inlining)
{
    const Profile *profile = sketch("x", "time", traced);
    const CallTree *of_b = tree_of(profile, query_of(FILTER_LABEL, "b"));
    ck_assert_str_eq(lines_of_tree(of_b, "work", "time"), "11 2 2\n");
    const CallTree *hidden = tree_of(profile, query_of(FILTER_HIDE, "work"));
    ck_assert_str_eq(lines_of_tree(hidden, "main", "time"), "3 2 7\n4 8 8\n");
    const CallTree *merged = tree_of(profile, &(Query){.merges_inlined = true});
    ck_assert_str_eq(lines_of_tree(merged, "work", "time"), "10 5 13\n11 2 2\n12 8 8\n");
    ck_assert_str_eq(stacks_of_tree(merged, 0), "main;work 7\nmain;work;work;work 8\n");
}

TEST(a_function_that_is_inlined_in_one_place_keeps_its_frame_in_the_other)
{
    const Profile *profile = sketch("x", "time", "a;^f=1\nb;f=2\nc;f;g=4");
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, &(Query){.merges_inlined = true}), 0),
                     "a 1\nb;f 2\nc;f;g 4\n");
}

static const char graph[] = "events: Ir\nfl=a.c\nfn=main\n1 4\ncfn=a\ncalls=1 5\n2 40\n"
                            "cfn=f\ncalls=1 9\n3 90\nfn=a\n5 10\ncfn=f\ncalls=1 9\n6 30\n"
                            "fn=f\n9 80\n10 40\n\ntotals: 134\n";

TEST(stated_lines_are_scaled_to_what_the_filters_keep)
{
    const Profile *profile = load_text(graph);
    const CallTree *tree = tree_of(profile, query_of(FILTER_FOCUS, "^a$"));
    ck_assert_str_eq(lines_of_tree(tree, "f", "Ir"), "9 20 20\n10 10 10\n");
    ck_assert_str_eq(lines_of_tree(tree, "main", "Ir"), "2 0 40\n");
    const CallTree *hidden = tree_of(profile, query_of(FILTER_HIDE, "^f$"));
    ck_assert_str_eq(lines_of_tree(hidden, "main", "Ir"), "1 4 4\n2 0 40\n3 90 90\n");
}

TEST(a_call_graph_is_grouped_by_line_with_its_own_figures)
{
    const CallTree *tree = tree_of(load_text(graph), &(Query){.grouping = GROUP_BY_LINE});
    const char *table = table_text(tree, "Ir");
    assert_contains(table, "f||a.c|9 80/80\nf||a.c|10 40/40\n");
    assert_contains(table, "main||a.c|1 4/4\nmain||a.c|2 0/40\nmain||a.c|3 0/90\n");
}

static Profile *random_traces(int seed)
{
    enum { STACKS = 25, MOST_FRAMES = 6, FUNCTIONS = 5, LINES = 3 };
    Random random = random_seeded(seed);
    Buffer text = {0};
    for (int stack = 0; stack < STACKS; stack++) {
        for (uint32_t depth = 0, last = random_below(&random, MOST_FRAMES); depth <= last;
             depth++) {
            buffer_format(&text, "%s", depth && !random_below(&random, 3) ? "^" : "");
            buffer_format(&text, "%c||a.c", 'a' + random_below(&random, FUNCTIONS));
            buffer_format(&text, "#%u%c", 1 + random_below(&random, LINES),
                          depth < last ? ';' : '=');
        }
        buffer_format(&text, "%u ", 1 + random_below(&random, 100));
        buffer_format(&text, "@t,tenant=%u\n", random_below(&random, 3));
    }
    buffer_string(&text);
    return sketch("x", "time", keep_string(text.at));
}

/* The two are summed in quite different ways. */
TEST_EACH(grouping_by_line_agrees_with_the_table_of_lines, SEEDS)
{
    const Profile *profile = random_traces(_i);
    Query *query = query_of(_i % 2 ? FILTER_HIDE : FILTER_DROP, "^b$");
    query->merges_inlined = _i % 3 == 0;
    LineTable *lines = line_table_new(tree_of(profile, query), NONE);
    query->grouping = GROUP_BY_LINE;
    const Table *table = table_of(tree_of(profile, query));
    ck_assert_uint_gt(lines->lines.count, 0);
    for (size_t row = 0; row < lines->lines.count; row++) {
        Cost grouped = {0};
        ARRAY_EACH (id, &table->functions) {
            if (calltree_origin(table->tree, *id) == lines->lines.at[row].function &&
                function_line(table->tree->symbols, *id) == lines->lines.at[row].line)
                grouped = table_costs(table, *id)[0];
        }
        ck_assert_double_eq(grouped.self, row_cost(&lines->costs, row, 0).self);
        ck_assert_double_eq(grouped.total, row_cost(&lines->costs, row, 0).total);
    }
    line_table_free(lines);
}

TEST_EACH(a_pprof_export_keeps_lines_and_labels, SEEDS)
{
    const Profile *profile = random_traces(_i);
    const Profile *copy = load_bytes(written(write_pprof, tree_of(profile, NULL), 0));
    ck_assert_str_eq(stacks_of(copy, "time"), stacks_of(profile, "time"));
    ck_assert_str_eq(lines_of(copy, "a", "time"), lines_of(profile, "a", "time"));
    ck_assert_str_eq(label_totals_of(copy, "tenant", "time"),
                     label_totals_of(profile, "tenant", "time"));
}

TEST(a_pprof_export_of_a_call_graph_keeps_its_lines)
{
    const Profile *copy = load_bytes(written(write_pprof, tree_of(load_text(graph), NULL), 0));
    ck_assert_str_eq(lines_of(copy, "f", "Ir"), "9 80 80\n10 40 40\n");
    ck_assert_str_eq(lines_of(copy, "main", "Ir"), "1 4 4\n2 0 40\n3 0 90\n");
}
