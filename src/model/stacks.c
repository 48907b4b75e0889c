#include "model/stacks.h"

void stacks_init(Stacks *stacks)
{
    *stacks = (Stacks){0};
    ARRAY_PUSH(&stacks->all, (Stack){.parent = NONE, .function = NONE, .record = NONE});
}

void stacks_free(Stacks *stacks)
{
    ARRAY_FREE(&stacks->all);
    hash_free(&stacks->index);
}

static bool is_call(const Stacks *stacks, StackId stack, StackId parent, FunctionId function)
{
    return stack_parent(stacks, stack) == parent && stack_function(stacks, stack) == function;
}

/* Most stacks are added right after their parent. Those are found by position and stay out of
 * the index, which keeps it small and spares a cache miss for each frame of a long chain. */
StackId stacks_call(Stacks *stacks, StackId parent, FunctionId function)
{
    const StackId added = (StackId)stacks->all.count;
    if (parent + 1 != added) {
        if (is_call(stacks, parent + 1, parent, function))
            return parent + 1;
        const uint32_t hash = hash_integer(pair_key(parent, function));
        HashProbe probe = hash_probe(&stacks->index, hash);
        for (StackId stack; (stack = hash_next(&probe)) != NONE;) {
            if (is_call(stacks, stack, parent, function))
                return stack;
        }
        hash_insert(&stacks->index, hash, added);
    }
    ARRAY_PUSH(&stacks->all, (Stack){parent, function, stack_depth(stacks, parent) + 1, NONE});
    return added;
}
