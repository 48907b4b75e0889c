#include "support/fixture.h"

enum { NODES = 60, MOST_SELF = 5000 };

/* In preorder. */
typedef struct {
    uint32_t depth[NODES], self[NODES], total[NODES];
} Tree;

static Tree random_tree(int seed)
{
    Random random = random_seeded(seed);
    Tree tree = {0};
    for (uint32_t i = 0; i < NODES; i++) {
        tree.depth[i] = i ? 1 + random_below(&random, tree.depth[i - 1] + 1) : 0;
        tree.self[i] = 1 + random_below(&random, MOST_SELF);
        for (uint32_t above = i + 1, depth = tree.depth[i] + 1; above--;) {
            if (tree.depth[above] < depth) {
                depth = tree.depth[above];
                tree.total[above] += tree.self[i];
            }
        }
    }
    return tree;
}

static const Profile *load_and_free(Buffer *text)
{
    const Profile *profile = load_bytes(buffer_text(text));
    ARRAY_FREE(text);
    ck_assert_str_eq(warnings_of(profile), "");
    return profile;
}

static const char *name_of(uint32_t node)
{
    return keep_string(string_format("M.f%u", node));
}

TEST_EACH(rounded_shares_keep_the_total_and_stay_near_the_truth, 20)
{
    const Tree tree = random_tree(_i);
    const double percent = tree.total[0] / 100.0;
    Buffer text = {0};
    buffer_format(&text,
                  "total time = 0 secs (0 ticks @ 1 ms)\ntotal alloc = %u bytes\n"
                  "COST CENTRE MODULE no. entries %%time %%alloc %%time %%alloc\n",
                  tree.total[0]);
    for (uint32_t i = 0; i < NODES; i++)
        buffer_format(&text, "%*sf%u M 1 1 0.0 %.1f 0.0 %.1f\n", (int)tree.depth[i], "", i,
                      tree.self[i] / percent, tree.total[i] / percent);
    const Profile *profile = load_and_free(&text);
    ck_assert_double_eq(grand_total(profile, "alloc"), tree.total[0]);
    for (uint32_t i = 0; i < NODES; i++)
        ck_assert_double_eq_tol(self_of(profile, name_of(i), "alloc"), tree.self[i], percent / 2);
}

TEST_EACH(totals_alone_give_the_selves, 20)
{
    const Tree tree = random_tree(_i);
    Buffer text = {0};
    buffer_append(&text, text_of("Call graph:\n 0 Thread_1\n"));
    for (uint32_t i = 0; i < NODES; i++)
        buffer_format(&text, " %*s%u M.f%u\n", 2 * (int)tree.depth[i], "", tree.total[i], i);
    ARRAY_PUSH(&text, '\n');
    const Profile *profile = load_and_free(&text);
    for (uint32_t i = 0; i < NODES; i++)
        ck_assert_double_eq(self_of(profile, name_of(i), "samples"), tree.self[i]);
}

TEST_EACH(precise_weights_give_back_the_nesting, 20)
{
    const Tree tree = random_tree(_i);
    Buffer text = {0};
    buffer_append(&text, text_of("Weight Self Weight Symbol Name\n"));
    for (uint32_t i = 0; i < NODES; i++)
        buffer_format(&text, "%u.00 ms 0%% %u.00 ms M.f%u\n", tree.total[i], tree.self[i], i);
    const Profile *profile = load_and_free(&text);
    for (uint32_t i = 0; i < NODES; i++)
        ck_assert_double_eq(total_of(profile, name_of(i), "time"), tree.total[i] * 1e6);
}
