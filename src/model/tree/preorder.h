/* The stacks in use, renumbered depth first. A subtree is then the run of nodes [n, end[n]): the
 * first child of n is n + 1, and the next sibling of n is end[n]. Node 0 is ROOT. */
#ifndef MODEL_TREE_PREORDER_H
#define MODEL_TREE_PREORDER_H

#include "model/stacks.h"

typedef uint32_t NodeId;

typedef struct {
    uint32_t count;
    FunctionId *function;
    NodeId *parent, *end;
} Preorder;

/* Takes the stacks in `used`, other than NONE, with their callers, and replaces each entry of
 * `used` with its node. */
Preorder preorder_build(const StackArray *stacks, const IdArray *used);
void preorder_free(Preorder *nodes);

/* The function's first node from `node` on, or the number of nodes. */
NodeId preorder_find(const Preorder *nodes, FunctionId function, NodeId node);

/* Declares `top` as each node of the function that lies beneath no other of it. */
#define PREORDER_EACH_OUTERMOST(top, nodes, function)                                    \
    for (NodeId top = 1; ((top) = preorder_find(nodes, function, top)) < (nodes)->count; \
         (top) = (nodes)->end[top])

/* For a pass in order that counts a recursion once: true for a node that lies beneath no other of
 * its function. `covered_until` is that function's own, and starts at 0. The answer cannot be
 * predicted, so callers that are in a hurry multiply by it and do not branch. */
static inline bool preorder_is_outermost(const Preorder *nodes, NodeId node, NodeId *covered_until)
{
    const bool is_outermost = node >= *covered_until;
    *covered_until = MAX(*covered_until, nodes->end[node]);
    return is_outermost;
}

#endif
