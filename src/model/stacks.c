#include "model/stacks.h"

#include <assert.h>

/* A hash lookup is a cache miss, while the siblings in a printed tree were all seen a moment ago.
 * The list is short, since in a sampled profile each step along it can be a miss as well. */
enum { MOST_LISTED = 4 };

void stacks_init(Stacks *stacks)
{
    *stacks = (Stacks){0};
    ARRAY_PUSH(&stacks->all, (Stack){NONE, NONE});
    ARRAY_PUSH(&stacks->links, (StackLinks){.record = NONE});
}

void stacks_free(Stacks *stacks)
{
    ARRAY_FREE(&stacks->all);
    stacks_unlink(stacks);
}

static bool is_call(Stack stack, StackId parent, FunctionId function)
{
    return pair_key(stack.function, stack.parent) == pair_key(function, parent);
}

static uint32_t hash_call(StackId parent, FunctionId function)
{
    return hash_integer(pair_key(parent, function));
}

StackId stacks_find(const Stacks *stacks, StackId parent, FunctionId function)
{
    const Stack *all = stacks->all.at;
    if (parent + 1 == stacks->all.count)
        return NONE;
    if (is_call(all[parent + 1], parent, function))
        return parent + 1;
    const StackLinks *links = stacks->links.at;
    for (StackId child = links[parent].last_listed; child != ROOT;
         child = links[child].next_listed) {
        if (all[child].function == function)
            return child;
    }
    if (links[parent].listed_count < MOST_LISTED)
        return NONE;
    HashProbe probe = hash_probe(&stacks->index, hash_call(parent, function));
    StackId known = hash_next(&probe);
    while (known != NONE && !is_call(all[known], parent, function))
        known = hash_next(&probe);
    return known;
}

/* For the stack after the last that has links. */
static inline void add_links(Stacks *stacks, StackId added, Stack call)
{
    StackLinks *caller = &stacks->links.at[call.parent];
    StackLinks links = {.depth = caller->depth, .record = NONE};
    links.depth++;
    if (caller->listed_count == MOST_LISTED) {
        hash_insert(&stacks->index, hash_call(call.parent, call.function), added);
    } else if (added != call.parent + 1) {
        caller->listed_count++;
        links.next_listed = caller->last_listed;
        caller->last_listed = added;
    }
    ARRAY_PUSH(&stacks->links, links);
}

StackId stacks_add(Stacks *stacks, StackId parent, FunctionId function)
{
    assert(parent < stacks->all.count && function != NONE);
    const StackId added = (StackId)stacks->all.count;
    add_links(stacks, added, (Stack){parent, function});
    ARRAY_PUSH(&stacks->all, (Stack){parent, function});
    return added;
}

void stacks_unlink(Stacks *stacks)
{
    ARRAY_FREE(&stacks->links);
    hash_free(&stacks->index);
}

Stacks stacks_linked(const StackArray *all)
{
    Stacks stacks = {.all = *all};
    ARRAY_RESERVE(&stacks.links, all->count);
    ARRAY_PUSH(&stacks.links, (StackLinks){.record = NONE});
    for (StackId stack = ROOT + 1; stack < all->count; stack++)
        add_links(&stacks, stack, all->at[stack]);
    return stacks;
}

void stacks_reindex(Stacks *stacks)
{
    HashIndex old = stacks->index;
    stacks->index = (HashIndex){0};
    for (size_t slot = 0; old.count && slot <= old.mask; slot++) {
        if (!old.slots[slot].id_plus_one)
            continue;
        const StackId stack = old.slots[slot].id_plus_one - 1;
        const Stack call = stacks->all.at[stack];
        hash_insert(&stacks->index, hash_call(call.parent, call.function), stack);
    }
    hash_free(&old);
}

/* They are added again in place, since none gets a higher id than it had. */
StackId *stacks_merge(Stacks *stacks, const bool *may_repeat)
{
    const StackArray old = stacks->all;
    StackId *ids = NEW(StackId, old.count);
    stacks->all.count = stacks->links.count = ROOT + 1;
    stacks->links.at[ROOT] = (StackLinks){.record = NONE};
    hash_free(&stacks->index);
    for (StackId stack = ROOT + 1; stack < old.count; stack++) {
        const Stack call = {ids[old.at[stack].parent], old.at[stack].function};
        ids[stack] = may_repeat[stack] ? stacks_call(stacks, call.parent, call.function)
                                       : stacks_add(stacks, call.parent, call.function);
    }
    return ids;
}
