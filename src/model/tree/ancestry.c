#include "model/tree/ancestry.h"

#include <assert.h>

/* A stack's hash is a polynomial in this odd number, with the functions as coefficients. The hash
 * of its last few frames then follows from its own hash and that of their caller. */
static const uint64_t hash_base = 0x9e3779b97f4a7c15;

Ancestry ancestry_build(const Preorder *nodes)
{
    uint32_t *depth = NEW(uint32_t, nodes->count);
    NodeId *jump = NEW(NodeId, nodes->count);
    uint64_t *hash = NEW(uint64_t, nodes->count);
    Ancestry ancestry = {.nodes = nodes, .depth = depth, .jump = jump, .hash = hash};
    ARRAY_PUSH(&ancestry.powers, 1);
    for (NodeId node = 1; node < nodes->count; node++) {
        const NodeId parent = nodes->parent[node];
        const NodeId far = jump[parent];
        depth[node] = depth[parent] + 1;
        /* Two jumps of equal length join into one, so that lengths are 1, 3, 7, 15 and so on. */
        const bool joins = depth[parent] - depth[far] == depth[far] - depth[jump[far]];
        jump[node] = joins ? jump[far] : parent;
        hash[node] = hash[parent] * hash_base + nodes->function[node];
        if (depth[node] == ancestry.powers.count) {
            const uint64_t power = ARRAY_LAST(&ancestry.powers) * hash_base;
            ARRAY_PUSH(&ancestry.powers, power);
        }
    }
    return ancestry;
}

void ancestry_free(Ancestry *ancestry)
{
    free(ancestry->depth);
    free(ancestry->jump);
    free(ancestry->hash);
    ARRAY_FREE(&ancestry->powers);
    *ancestry = (Ancestry){0};
}

NodeId ancestry_last_within(const Ancestry *ancestry, NodeId node, const uint32_t *levels,
                            uint32_t limit)
{
    while (levels[node] > limit) {
        const NodeId far = ancestry->jump[node];
        node = levels[far] > limit ? far : ancestry->nodes->parent[node];
    }
    return node;
}

NodeId ancestry_above(const Ancestry *ancestry, NodeId node, uint32_t levels)
{
    assert(levels <= ancestry->depth[node]);
    return ancestry_last_within(ancestry, node, ancestry->depth, ancestry->depth[node] - levels);
}

static bool leads_to(const Ancestry *ancestry, NodeId caller, NodeId node)
{
    return node >= caller && node < ancestry->nodes->end[caller];
}

NodeId ancestry_common_caller(const Ancestry *ancestry, NodeId a, NodeId b)
{
    while (!leads_to(ancestry, a, b)) {
        const NodeId far = ancestry->jump[a];
        a = leads_to(ancestry, far, b) ? ancestry->nodes->parent[a] : far;
    }
    return a;
}

static uint64_t hash_of_end(const Ancestry *ancestry, NodeId node, uint32_t count)
{
    const NodeId caller = ancestry_above(ancestry, node, count);
    return ancestry->hash[node] - ancestry->hash[caller] * ancestry->powers.at[count];
}

bool ancestry_ends_alike(const Ancestry *ancestry, NodeId a, NodeId b, uint32_t count)
{
    return count <= MIN(ancestry->depth[a], ancestry->depth[b]) &&
           hash_of_end(ancestry, a, count) == hash_of_end(ancestry, b, count);
}

uint32_t ancestry_common_end(const Ancestry *ancestry, NodeId a, NodeId b)
{
    uint32_t alike = 0;
    uint32_t unlike = MIN(ancestry->depth[a], ancestry->depth[b]) + 1;
    while (unlike - alike > 1) {
        const uint32_t middle = alike + (unlike - alike) / 2;
        if (ancestry_ends_alike(ancestry, a, b, middle))
            alike = middle;
        else
            unlike = middle;
    }
    return alike;
}
