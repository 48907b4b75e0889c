#include "model/preorder.h"

Preorder preorder_build(const StackArray *stacks, const IdArray *used)
{
    /* First the size of each stack's subtree; then, once the stack is placed, its node. */
    uint32_t *of_stack = NEW(uint32_t, stacks->count);
    of_stack[ROOT] = 1;
    for (size_t i = 0; i < used->count; i++) {
        if (used->at[i] != NONE)
            of_stack[used->at[i]] = 1;
    }
    for (StackId stack = (StackId)stacks->count - 1; stack != ROOT; stack--) {
        uint32_t *parent_size = &of_stack[stacks->at[stack].parent];
        if (of_stack[stack])
            *parent_size = MAX(*parent_size, 1) + of_stack[stack];
    }

    const uint32_t count = of_stack[ROOT];
    uint32_t *all = NEW_UNSET(uint32_t, (size_t)count * 3);
    const Preorder nodes = {count, all, all + count, all + (size_t)count * 2};
    nodes.function[ROOT] = nodes.parent[ROOT] = NONE;
    nodes.end[ROOT] = 1;
    of_stack[ROOT] = ROOT;
    /* A node's end grows with each child, so it is also where the next child goes. */
    for (StackId stack = 1; stack < stacks->count; stack++) {
        const uint32_t size = of_stack[stack];
        if (!size)
            continue;
        const NodeId parent = of_stack[stacks->at[stack].parent];
        const NodeId node = nodes.end[parent];
        nodes.end[parent] += size;
        nodes.function[node] = stacks->at[stack].function;
        nodes.parent[node] = parent;
        nodes.end[node] = node + 1;
        of_stack[stack] = node;
    }

    for (size_t i = 0; i < used->count; i++) {
        if (used->at[i] != NONE)
            used->at[i] = of_stack[used->at[i]];
    }
    free(of_stack);
    return nodes;
}

void preorder_free(Preorder *nodes)
{
    free(nodes->function);
    *nodes = (Preorder){0};
}
