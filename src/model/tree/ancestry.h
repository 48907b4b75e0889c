/* Answers questions about the callers of a node in logarithmic time, where walking up from each of
 * many deep nodes would take quadratic time. */
#ifndef MODEL_TREE_ANCESTRY_H
#define MODEL_TREE_ANCESTRY_H

#include "model/tree/preorder.h"

typedef struct {
    const Preorder *nodes; /* Must outlive the ancestry. */
    uint32_t *depth;       /* ROOT has depth 0. */

    /* Private. */
    NodeId *jump;
    uint64_t *hash;
    ARRAY(uint64_t) powers;
} Ancestry;

Ancestry ancestry_build(const Preorder *nodes);
void ancestry_free(Ancestry *ancestry);

/* The caller that lies `levels` above a node, which must be at least that deep. */
NodeId ancestry_above(const Ancestry *ancestry, NodeId node, uint32_t levels);
/* The innermost frame of a stack whose level is at most `limit`. Levels are by node, and no caller
 * has a greater one than its callee. */
NodeId ancestry_last_within(const Ancestry *ancestry, NodeId node, const uint32_t *levels,
                            uint32_t limit);
/* The innermost frame that both stacks pass through, or ROOT. */
NodeId ancestry_common_caller(const Ancestry *ancestry, NodeId a, NodeId b);
/* True when both stacks end in the same `count` functions, as judged by a 64-bit hash. */
bool ancestry_ends_alike(const Ancestry *ancestry, NodeId a, NodeId b, uint32_t count);
/* The greatest count for which that holds. */
uint32_t ancestry_common_end(const Ancestry *ancestry, NodeId a, NodeId b);

#endif
