#include "model/tree/tally_tiers.h"
#include "support/test.h"

enum { FUNCTIONS = 60, NODES = 2000 };

static Tiers random_tiers(Random *random)
{
    FunctionSize *sizes = NEW(FunctionSize, FUNCTIONS);
    for (size_t id = 0; id < FUNCTIONS; id++)
        sizes[id].weight = 1U << random_below(random, 16);
    const Tier whole = {0, NODES, NEW(NodeId, NODES), NEW(FunctionId, NODES)};
    for (NodeId node = 0; node < NODES; node++) {
        whole.nodes[node] = node;
        whole.functions[node] = random_below(random, FUNCTIONS);
        sizes[whole.functions[node]].node_count++;
    }
    return tiers_new(whole, sizes, FUNCTIONS);
}

TEST_EACH(a_tier_has_every_node_of_the_functions_that_were_asked_for, 20)
{
    Random random = random_seeded(_i);
    Tiers tiers = random_tiers(&random);
    const double least = 1U << random_below(&random, 17);
    const Tier *whole = tier_from(&tiers, 0);
    const Tier *tier = tier_from(&tiers, least);
    ck_assert_double_le(tier->floor, least);
    size_t next = 0;
    for (NodeId node = 0; node < NODES; node++) {
        if (tiers.sizes[whole->functions[node]].weight < tier->floor)
            continue;
        ck_assert_uint_eq(tier->nodes[next], node);
        ck_assert_uint_eq(tier->functions[next++], whole->functions[node]);
    }
    ck_assert_uint_eq(tier->count, next);
    tiers_free(&tiers);
}

TEST_EACH(the_tiers_no_more_than_double_the_memory, 20)
{
    Random random = random_seeded(_i);
    Tiers tiers = random_tiers(&random);
    size_t count = 0;
    ARRAY_EACH (tier, &tiers.all)
        count += tier->count;
    ck_assert_uint_gt(count, NODES);
    ck_assert_uint_le(count, (size_t)2 * NODES);
    tiers_free(&tiers);
}
