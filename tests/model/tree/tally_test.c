#include "model/combine/compare.h"
#include "model/tree/tally.h"
#include "support/sketch.h"

enum { MOST_FUNCTIONS = 8 };

typedef struct {
    Change totals[MOST_FUNCTIONS], beneath[MOST_FUNCTIONS];
    double parts[MOST_FUNCTIONS];
} Expected;

/* `path` is outermost first. */
static void add_stack(Expected *expected, const IdArray *path, Change self, FunctionId scope)
{
    bool is_seen[MOST_FUNCTIONS] = {0};
    FunctionId part = NONE;
    ARRAY_EACH (function, path) {
        if (*function == scope || part == scope)
            part = *function;
        if (!is_seen[*function])
            change_add(&expected->totals[*function], self);
        if (!is_seen[*function] && part != NONE)
            change_add(&expected->beneath[*function], self);
        is_seen[*function] = true;
    }
    if (part != NONE)
        expected->parts[part] += self.after - self.before;
}

static Expected sum_stacks(const TreeTally *tally, FunctionId scope, const bool *is_set_aside)
{
    Expected expected = {0};
    IdArray path = {0};
    for (NodeId node = 1; node < tally->tree->nodes.count; node++) {
        calltree_path(tally->tree, node, &path);
        bool is_left = true;
        ARRAY_EACH (function, &path)
            is_left &= !is_set_aside[*function];
        if (is_left)
            add_stack(&expected, &path, self_sides(tally->tree, node, tally->metric), scope);
    }
    ARRAY_FREE(&path);
    return expected;
}

static void check_sums(const TreeTally *tally, const Change *expected, double least)
{
    for (FunctionId function = 0; function < symbols_count(tally->tree->symbols); function++) {
        const FunctionTally *sum = &tally->functions[function];
        if (expected[function].after < least && sum->values.before + sum->values.after == 0)
            continue;
        ck_assert_double_eq(sum->values.before, expected[function].before);
        ck_assert_double_eq(sum->values.after, expected[function].after);
        if (sum->values.after > sum->values.before)
            ck_assert_uint_eq(tally->tree->nodes.function[sum->best], function);
    }
}

static void check_tally(TreeTally *tally, FunctionId scope, const bool *is_set_aside, double least)
{
    const Expected expected = sum_stacks(tally, scope, is_set_aside);
    const double *parts = keep(tally_divide_growth(tally, scope), free);
    for (FunctionId function = 0; function < symbols_count(tally->tree->symbols); function++)
        ck_assert_double_eq(parts[function], expected.parts[function]);
    tally_beneath(tally, scope, least);
    check_sums(tally, expected.beneath, least);
    tally_all(tally, least);
    check_sums(tally, expected.totals, least);
    ck_assert_double_eq(tally_one(tally, scope).values.before, expected.totals[scope].before);
    ck_assert_double_eq(tally_one(tally, scope).values.after, expected.totals[scope].after);
}

/* A quarter of the stacks have no `alloc`, so whole subtrees have no cost. */
TEST_EACH(sums_are_those_of_the_stacks_that_are_left, 100)
{
    Random random = random_seeded(_i);
    Profile *profile = random_sketch(&random);
    ck_assert(profile_compare(profile, random_sketch(&random), NULL));
    const uint32_t count = (uint32_t)symbols_count(profile->symbols);
    ck_assert_uint_le(count, MOST_FUNCTIONS);
    TreeTally tally = tally_new(tree_of(profile, NULL), metric_of(profile, "alloc"), 1);
    bool is_set_aside[MOST_FUNCTIONS] = {0};
    for (int round = 0; round < 4; round++) {
        const double whole = calltree_total(tally.tree, ROOT, tally.metric);
        check_tally(&tally, random_below(&random, count), is_set_aside,
                    whole * random_below(&random, 4) / 4);
        const FunctionId function = random_below(&random, count);
        is_set_aside[function] = true;
        if (random_below(&random, 2))
            tally_set_aside(&tally, function);
        else
            tally_set_aside_all(&tally, is_set_aside);
    }
    tally_free(&tally);
}
