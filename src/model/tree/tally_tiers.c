#include "model/tree/tally_tiers.h"

static size_t count_nodes(const FunctionSize *sizes, size_t function_count, double floor)
{
    size_t count = 0;
    for (size_t id = 0; id < function_count; id++)
        count += sizes[id].weight >= floor ? sizes[id].node_count : 0;
    return count;
}

/* Which nodes stay cannot be predicted, so each is written and may be overwritten. */
static Tier narrow(Tier wider, const FunctionSize *sizes, double floor, size_t count)
{
    Tier tier = {floor, 0, NEW_UNSET(NodeId, count + 1), NEW_UNSET(FunctionId, count + 1)};
    for (size_t index = 0; index < wider.count; index++) {
        tier.nodes[tier.count] = wider.nodes[index];
        tier.functions[tier.count] = wider.functions[index];
        tier.count += sizes[wider.functions[index]].weight >= floor;
    }
    return tier;
}

Tiers tiers_new(Tier whole, FunctionSize *sizes, size_t function_count)
{
    enum { HALVINGS = 12 };
    double heaviest = 0;
    for (size_t id = 0; id < function_count; id++)
        heaviest = MAX(heaviest, sizes[id].weight);
    Tiers tiers = {.sizes = sizes};
    ARRAY_PUSH(&tiers.all, whole);
    for (int halvings = HALVINGS; halvings > 0; halvings--) {
        const double floor = ldexp(heaviest, -halvings);
        const size_t count = count_nodes(sizes, function_count, floor);
        const Tier last = ARRAY_LAST(&tiers.all);
        if (count < last.count / 2)
            ARRAY_PUSH(&tiers.all, narrow(last, sizes, floor, count));
    }
    return tiers;
}

void tiers_free(Tiers *tiers)
{
    ARRAY_EACH (tier, &tiers->all) {
        free(tier->nodes);
        free(tier->functions);
    }
    ARRAY_FREE(&tiers->all);
    free(tiers->sizes);
}

size_t tier_index(const Tiers *tiers, double least)
{
    size_t index = tiers->all.count - 1;
    while (index && tiers->all.at[index].floor > least)
        index--;
    return index;
}
