#include "model/tree/outline.h"
#include "support/naive.h"

enum { SEEDS = 30 };

/* Expands all of an outline, checks it against stacks that start beneath its root, and frees it. */
static void assert_outline_is(Outline *outline, const Naive *naive)
{
    IdArray path = {0};
    outline_set_order(outline, (Measure){.kind = MEASURE_WIDTH, .inclusive = true});
    for (FrameId frame = ROOT; frame < outline->frames.count; frame++) {
        outline_path(outline, frame, &path);
        ck_assert_uint_eq(outline_follow(outline, &path), frame);
        const char *frames = naive_spell(outline->tree->profile->symbols, &path);
        ck_assert_double_eq(outline_width(outline, frame, 0), naive_total(naive, frames));

        const Children children = outline_children(outline, frame);
        double beneath = 0;
        for (uint32_t i = 0; i < children.count; i++) {
            const double width = outline_width(outline, children.at[i], 0);
            ck_assert(!i || width <= outline_width(outline, children.at[i - 1], 0));
            beneath += width;
        }
        ck_assert_double_eq(beneath, naive_total(naive, frames) - naive_self(naive, frames));
    }
    ARRAY_FREE(&path);
    outline_free(outline);
}

TEST_EACH(a_whole_outline_has_every_stack_either_way_up, SEEDS)
{
    Random random = random_seeded(_i);
    const CallTree *tree = tree_of(random_sketch(&random), NULL);
    Naive naive = naive_of(tree->profile);
    assert_outline_is(outline_whole(tree, TO_CALLEES), &naive);
    ARRAY_EACH (stack, &naive)
        naive_reverse(stack->frames);
    assert_outline_is(outline_whole(tree, TO_CALLERS), &naive);
}

TEST_EACH(the_halves_of_a_sandwich_count_recursion_once, SEEDS)
{
    Random random = random_seeded(_i);
    const Profile *profile = random_sketch(&random);
    const FunctionId subject = random_below(&random, symbols_count(profile->symbols));
    Naive callers = naive_of(profile);
    Naive callees = callers;
    for (size_t i = 0; i < callers.count; i++) {
        char *outermost =
            strchr(callers.at[i].frames, *function_name(profile->symbols, subject).at);
        if (!outermost) {
            callers.at[i].weight = callees.at[i].weight = 0;
            continue;
        }
        memcpy(callees.at[i].frames, outermost + 1, strlen(outermost));
        *outermost = '\0';
        naive_reverse(callers.at[i].frames);
    }
    const Table *table = table_of(tree_of(profile, NULL));
    assert_outline_is(outline_around(table, subject, TO_CALLERS), &callers);
    assert_outline_is(outline_around(table, subject, TO_CALLEES), &callees);
}

TEST_EACH(every_function_can_be_found_either_way_up, SEEDS)
{
    Random random = random_seeded(_i);
    const CallTree *tree = tree_of(random_sketch(&random), NULL);
    Outline *outline = outline_whole(tree, _i % 2 ? TO_CALLERS : TO_CALLEES);
    for (FunctionId function = 0; function < symbols_count(tree->symbols); function++) {
        const FrameId frame = outline_find(outline, function, 0);
        ck_assert_uint_ne(frame, NONE);
        ck_assert_uint_eq(outline_frame(outline, frame)->function, function);
        ck_assert(outline_within(outline, frame, ROOT) && !outline_within(outline, ROOT, frame));
    }
    outline_free(outline);
}

TEST(neighbours_in_a_call_graph_have_the_figures_of_their_edges)
{
    Profile *profile = sketch("x", "time", "a;c=5\nb;c=5");
    const FunctionId a = function_of(profile, "a");
    const FunctionId c = function_of(profile, "c");
    profile->metrics[0].from_graph = true;
    ARRAY_PUSH(&profile->graph.edges, (Edge){a, c});
    matrix_add(&profile->graph.edge_costs, 0, 0, 7);
    matrix_add(&profile->graph.totals, a, 0, 7);
    Outline *outline = outline_around(table_of(tree_of(profile, NULL)), c, TO_CALLERS);
    const FrameId caller = outline_child(outline, ROOT, a);
    ck_assert_double_eq(outline_width(outline, caller, 0), 7);
    outline_free(outline);
}

/* A recursion through a and b, with cost at every level and now and then a stray c. */
static const Profile *deep_recursion(Random *random)
{
    enum { DEPTH = 400, FIRST_STRAY = 300, LEVELS_PER_STRAY = 100 };
    Buffer stack = {0};
    Buffer text = {0};
    buffer_format(&stack, "main");
    for (int level = 0; level < DEPTH; level++) {
        const bool is_stray = level > FIRST_STRAY && !random_below(random, LEVELS_PER_STRAY);
        buffer_format(&stack, ";%c", is_stray ? 'c' : "ab"[level % 2]);
        buffer_format(&text, "%s;leaf %u\n", buffer_string(&stack), 1 + random_below(random, 9));
    }
    const Profile *profile = load_text(buffer_string(&text));
    ARRAY_FREE(&stack);
    ARRAY_FREE(&text);
    return profile;
}

/* The cost of the stacks that end in `leaf` called by these functions, innermost first. */
static double cost_through(const CallTree *tree, const IdArray *callers)
{
    double cost = 0;
    for (NodeId leaf = 1; leaf < tree->nodes.count; leaf++) {
        size_t matched = 0;
        for (NodeId node = tree->nodes.parent[leaf];
             matched < callers->count && tree->nodes.function[node] == callers->at[matched];
             node = tree->nodes.parent[node])
            matched++;
        cost += matched == callers->count ? calltree_self(tree, leaf, 0) : 0;
    }
    return cost;
}

TEST_EACH(callers_deep_in_a_recursion_have_their_exact_costs, 4)
{
    enum { FRAMES_PER_CHECK = 37 };
    Random random = random_seeded(_i);
    const Profile *profile = deep_recursion(&random);
    const CallTree *tree = tree_of(profile, NULL);
    const FunctionId leaf = function_of(profile, "leaf");
    Outline *outline =
        _i % 2 ? outline_whole(tree, TO_CALLERS) : outline_around(table_of(tree), leaf, TO_CALLERS);
    IdArray path = {0};
    for (FrameId frame = ROOT; frame < outline->frames.count; frame++) {
        outline_children(outline, frame);
        if (frame % FRAMES_PER_CHECK != FRAMES_PER_CHECK - 1)
            continue;
        outline_path(outline, frame, &path);
        const size_t skipped = (size_t)_i % 2;
        const IdArray callers = {.at = path.at + skipped, .count = path.count - skipped};
        ck_assert_double_eq(outline_width(outline, frame, 0), cost_through(tree, &callers));
    }
    ck_assert_ptr_nonnull(outline->ancestry.nodes);
    ARRAY_FREE(&path);
    outline_free(outline);
}
