#include "support/naive.h"

enum { SEEDS = 40 };

static Profile *seeded_profile(int seed)
{
    Random random = random_seeded(seed);
    return random_sketch(&random);
}

static double whole(const Profile *profile, const Query *query, MetricId metric)
{
    return calltree_total(tree_of(profile, query), ROOT, metric);
}

static void naive_select(Naive *naive, const char *letters, bool keep)
{
    ARRAY_EACH (stack, naive) {
        if ((strpbrk(stack->frames, letters) != NULL) != keep)
            stack->weight = 0;
    }
}

static void naive_hide(Naive *naive, const char *letters)
{
    ARRAY_EACH (stack, naive) {
        for (char *found; (found = strpbrk(stack->frames, letters)) != NULL;)
            memmove(found, found + 1, strlen(found));
        if (!*stack->frames)
            memcpy(stack->frames, "[", sizeof "[");
    }
}

static void naive_flatten(Naive *naive)
{
    ARRAY_EACH (stack, naive) {
        size_t length = 0;
        for (const char *frame = stack->frames; *frame; frame++) {
            const char *earlier = memchr(stack->frames, *frame, length);
            length = earlier ? (size_t)(earlier - stack->frames) : length;
            stack->frames[length++] = *frame;
        }
        stack->frames[length] = '\0';
    }
}

TEST_EACH(focus_and_drop_split_the_whole, SEEDS)
{
    const Profile *profile = seeded_profile(_i);
    double sum = 0;
    for (FilterKind kind = FILTER_FOCUS; kind <= FILTER_DROP; kind++) {
        Naive naive = naive_of(profile);
        naive_select(&naive, "ab", kind == FILTER_FOCUS);
        assert_tree_is(tree_of(profile, query_of(kind, "^[ab]$")), &naive);
        sum += whole(profile, query_of(kind, "^[ab]$"), 1);
    }
    ck_assert_double_eq(sum, profile_total(profile, 1));
}

TEST_EACH(hiding_charges_the_caller, SEEDS)
{
    const Profile *profile = seeded_profile(_i);
    Naive naive = naive_of(profile);
    naive_hide(&naive, "adg");
    assert_tree_is(tree_of(profile, query_of(FILTER_HIDE, "m0")), &naive);
}

TEST_EACH(flattening_returns_to_the_earlier_frame, SEEDS)
{
    const Profile *profile = seeded_profile(_i);
    Naive naive = naive_of(profile);
    naive_flatten(&naive);
    assert_tree_is(tree_of(profile, &(Query){.flatten_recursion = true}), &naive);
}

TEST_EACH(selection_comes_before_hiding_and_flattening, SEEDS)
{
    const Profile *profile = seeded_profile(_i);
    Query *query = query_of(FILTER_HIDE, "^[ac]$");
    ck_assert(query_add_pattern(query, FILTER_FOCUS, "^a$", PATTERN_STRICT, &(Error){0}));
    query->flatten_recursion = true;
    Naive naive = naive_of(profile);
    naive_select(&naive, "a", true);
    naive_hide(&naive, "ac");
    naive_flatten(&naive);
    assert_tree_is(tree_of(profile, query), &naive);
}

TEST_EACH(recursion_among_groups_is_flattened_after_hiding, SEEDS)
{
    const Profile *profile = seeded_profile(_i);
    Query *query = query_of(FILTER_HIDE, "^b$");
    query->grouping = GROUP_BY_THREAD;
    const double before = whole(profile, query, 0);
    query->flatten_recursion = true;
    const CallTree *tree = tree_of(profile, query);
    ck_assert_double_eq(calltree_total(tree, ROOT, 0), before);
    const Preorder *nodes = &tree->nodes;
    for (NodeId node = 1; node < nodes->count; node++) {
        ck_assert(!text_is(function_name(tree->symbols, nodes->function[node]), "b"));
        for (NodeId other = node + 1; other < nodes->end[nodes->parent[node]]; other++) {
            if (other < nodes->end[node] || nodes->parent[other] == nodes->parent[node])
                ck_assert_uint_ne(nodes->function[other], nodes->function[node]);
        }
    }
}

TEST(an_adopted_call_merges_with_an_earlier_or_a_later_sibling)
{
    const Query *query = query_of(FILTER_HIDE, "^x$");
    const char *const orders[] = {"a;b;c=1\na;x;b;c=2\na;x;x;b;d=4",
                                  "a;x;x;b;d=4\na;x;b;c=2\na;b;c=1"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const CallTree *tree = tree_of(sketch("x", "time", orders[i]), query);
        ck_assert_str_eq(stacks_of_tree(tree, 0), "a;b;c 3\na;b;d 4\n");
        ck_assert_uint_eq(tree->nodes.count, 5);
    }
}

TEST(what_is_all_hidden_joins_a_frame_of_that_name)
{
    const Profile *profile = sketch("x", "time", "x;[hidden]=1\nx=2");
    const CallTree *tree = tree_of(profile, query_of(FILTER_HIDE, "^x$"));
    ck_assert_str_eq(stacks_of_tree(tree, 0), "[hidden] 3\n");
    ck_assert_uint_eq(tree->nodes.count, 2);
}

TEST_EACH(every_way_to_reshape_conserves_the_total, SEEDS)
{
    const Profile *profile = seeded_profile(_i);
    Query *query = query_of(FILTER_HIDE, _i % 2 ? "f1" : "nothing");
    for (int way = 0; way < 4 * GROUPING_COUNT; way++) {
        query->flatten_recursion = way & 1;
        query->inverted = way & 2;
        query->grouping = (Grouping)(way / 4);
        for (MetricId metric = 0; metric < profile->metric_count; metric++)
            ck_assert_double_eq(whole(profile, query, metric), profile_total(profile, metric));
    }
}

TEST(groups_merge_neighbouring_frames)
{
    const Profile *profile = sketch("x", "time", "a|m|x.c;b|m|y.c;c|n|y.c;d=1 @t1\na|m|x.c=2 @t2");
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, &(Query){.grouping = GROUP_BY_MODULE}), 0),
                     "m 2\nm;n;[no module] 1\n");
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, &(Query){.grouping = GROUP_BY_FILE}), 0),
                     "x.c 2\nx.c;y.c;[no file] 1\n");
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, &(Query){.grouping = GROUP_BY_THREAD}), 0),
                     "t1;a;b;c;d 1\nt2;a 2\n");
}

TEST(a_very_deep_stack_needs_no_recursion)
{
    enum { DEPTH = 200000 };
    Buffer text = {0};
    for (int i = 0; i < DEPTH; i++)
        buffer_append(&text, text_of(i % 2 ? "b;" : "a;"));
    buffer_append(&text, text_of("c=1"));
    const Profile *profile = sketch("x", "time", buffer_string(&text));
    ARRAY_FREE(&text);
    Query *query = query_of(FILTER_HIDE, "c");
    query->flatten_recursion = true;
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, query), 0), "a;b 1\n");
}
