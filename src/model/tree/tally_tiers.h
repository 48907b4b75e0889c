/* Private to the tally: a list of nodes, and ever shorter ones with only the heavier functions'.
 * Most nodes belong to light functions, which a search for large changes need not look at. */
#ifndef MODEL_TREE_TALLY_TIERS_H
#define MODEL_TREE_TALLY_TIERS_H

#include "model/tree/change.h"

/* The nodes, in order, of the functions that weigh at least `floor`. */
typedef struct {
    double floor;
    size_t count;
    NodeId *nodes;
    FunctionId *functions;
} Tier;

typedef struct {
    double weight;
    uint32_t node_count;
} FunctionSize;

typedef struct {
    ARRAY(Tier) all;     /* By rising floor, from 0. */
    FunctionSize *sizes; /* By function. */
} Tiers;

/* Takes over the whole list and the sizes. Each tier has at most half the nodes of the one
 * before, so together they no more than double the memory. */
Tiers tiers_new(Tier whole, FunctionSize *sizes, size_t function_count);
void tiers_free(Tiers *tiers);

/* The shortest tier with all functions that weigh at least `least`. */
size_t tier_index(const Tiers *tiers, double least);

static inline const Tier *tier_from(const Tiers *tiers, double least)
{
    return &tiers->all.at[tier_index(tiers, least)];
}

static inline const Tier *tier_of(const Tiers *tiers, FunctionId function)
{
    return tier_from(tiers, tiers->sizes[function].weight);
}

/* Declares `index` as the place of each of the function's nodes. */
#define TIER_EACH(index, tier, function)                                                          \
    for (size_t index = 0;                                                                        \
         ((index) = ids_find((tier)->functions, (tier)->count, function, index)) < (tier)->count; \
         (index)++)

#endif
