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
/* True when both stacks end in the same `count` functions, as judged by a 64-bit hash. */
bool ancestry_ends_alike(const Ancestry *ancestry, NodeId a, NodeId b, uint32_t count);
/* The greatest count for which that holds. */
uint32_t ancestry_common_end(const Ancestry *ancestry, NodeId a, NodeId b);

#endif
