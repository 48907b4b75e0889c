#include "model/tree/preorder.h"

/* Where a stack goes: first as measured among its siblings, and then as placed. */
typedef union {
    struct {
        uint32_t size;  /* Of its subtree; 0 if it is not in use. */
        uint32_t after; /* The size of its later siblings' subtrees. */
    };
    struct {
        NodeId node, end;
    };
} Extent;

static Extent *measure(const StackArray *stacks, const IdArray *used)
{
    Extent *extents = NEW(Extent, stacks->count);
    extents[ROOT].size = 1;
    ARRAY_EACH (stack, used) {
        if (*stack != NONE)
            extents[*stack].size = 1;
    }
    for (StackId stack = (StackId)stacks->count - 1; stack != ROOT; stack--) {
        if (!extents[stack].size)
            continue;
        Extent *parent = &extents[stacks->at[stack].parent];
        const uint32_t size_so_far = MAX(parent->size, 1);
        extents[stack].after = size_so_far - 1;
        parent->size = size_so_far + extents[stack].size;
    }
    return extents;
}

Preorder preorder_build(const StackArray *stacks, const IdArray *used)
{
    Extent *extents = measure(stacks, used);
    const uint32_t count = extents[ROOT].size;
    uint32_t *all = NEW_UNSET(uint32_t, (size_t)count * 3);
    const Preorder nodes = {count, all, all + count, all + (size_t)count * 2};
    nodes.function[ROOT] = nodes.parent[ROOT] = NONE;
    nodes.end[ROOT] = count;
    extents[ROOT] = (Extent){.node = ROOT, .end = count};
    for (StackId stack = 1; stack < stacks->count; stack++) {
        const Extent measured = extents[stack];
        if (!measured.size)
            continue;
        const Extent parent = extents[stacks->at[stack].parent];
        const NodeId end = parent.end - measured.after;
        const NodeId node = end - measured.size;
        nodes.function[node] = stacks->at[stack].function;
        nodes.parent[node] = parent.node;
        nodes.end[node] = end;
        extents[stack] = (Extent){.node = node, .end = end};
    }
    ARRAY_EACH (stack, used) {
        if (*stack != NONE)
            *stack = extents[*stack].node;
    }
    free(extents);
    return nodes;
}

NodeId preorder_find(const Preorder *nodes, FunctionId function, NodeId node)
{
    return (NodeId)ids_find(nodes->function, nodes->count, function, node);
}

void preorder_free(Preorder *nodes)
{
    free(nodes->function);
    *nodes = (Preorder){0};
}
