#include "model/stacks.h"

void stacks_init(Stacks *stacks)
{
    *stacks = (Stacks){0};
    ARRAY_PUSH(&stacks->all, (Stack){.parent = NONE, .function = NONE, .record = NONE});
}

void stacks_init_copy(Stacks *stacks, const Stacks *original)
{
    *stacks = (Stacks){.index = hash_copy(&original->index)};
    ARRAY_RESERVE(&stacks->all, original->all.count + original->all.count / 2);
    stacks->all.count = original->all.count;
    memcpy(stacks->all.at, original->all.at, original->all.count * sizeof(Stack));
}

void stacks_free(Stacks *stacks)
{
    ARRAY_FREE(&stacks->all);
    hash_free(&stacks->index);
}

/* A hash lookup is a cache miss, while the siblings in a printed tree were all seen a moment ago.
 * The list is short, since in a sampled profile each step along it can be a miss as well. */
enum { MOST_LISTED = 4 };

StackId stacks_call(Stacks *stacks, StackId parent, FunctionId function)
{
    const StackId added = (StackId)stacks->all.count;
    const Stack *all = stacks->all.at;
    Stack *caller = &stacks->all.at[parent];
    if (parent + 1 < added && all[parent + 1].parent == parent &&
        all[parent + 1].function == function)
        return parent + 1;
    for (StackId child = caller->last_listed; child != ROOT; child = all[child].next_listed) {
        if (all[child].function == function)
            return child;
    }

    Stack stack = {.parent = parent, .function = function, .depth = caller->depth, .record = NONE};
    stack.depth++;
    if (caller->listed_count < MOST_LISTED) {
        caller->listed_count++;
        stack.next_listed = caller->last_listed;
        caller->last_listed = added;
    } else {
        const uint32_t hash = hash_integer(pair_key(parent, function));
        HashProbe probe = hash_probe(&stacks->index, hash);
        for (StackId known; (known = hash_next(&probe)) != NONE;) {
            if (all[known].parent == parent && all[known].function == function)
                return known;
        }
        hash_insert(&stacks->index, hash, added);
    }
    ARRAY_PUSH(&stacks->all, stack);
    return added;
}
