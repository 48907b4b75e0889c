#include "model/query/splice.h"

#include "base/intmap.h"

/* A stack on the way down, and what entering it overwrote. */
typedef struct {
    StackId stack;
    uint32_t depth; /* Once flattened. */
    StackId old_frame;
    uint32_t old_depth;
} Visit;

typedef struct {
    const Stack *stacks;
    StackId *stand_in;
    ARRAY(Visit) visits;
    /* The flattened stack by depth, and each function's depth in it; stale entries may remain. */
    StackId *frames;
    uint32_t *depth_of;
} Descent;

static void enter(Descent *descent, StackId stack)
{
    const FunctionId function = descent->stacks[stack].function;
    const uint32_t earlier = descent->depth_of[function];
    uint32_t depth = ARRAY_LAST(&descent->visits).depth;
    if (earlier <= depth && descent->stacks[descent->frames[earlier]].function == function) {
        depth = earlier;
        descent->stand_in[stack] = descent->frames[depth];
    }
    const bool stays = descent->stand_in[stack] == stack;
    depth += stays;
    ARRAY_PUSH(&descent->visits, (Visit){stack, depth, descent->frames[depth], earlier});
    if (stays) {
        descent->frames[depth] = stack;
        descent->depth_of[function] = depth;
    }
}

static StackId leave(Descent *descent)
{
    const Visit left = ARRAY_POP(&descent->visits);
    descent->frames[left.depth] = left.old_frame;
    descent->depth_of[descent->stacks[left.stack].function] = left.old_depth;
    return left.stack;
}

/* Gives each recursive call the earlier frame as its stand-in. */
static void find_recursion(const StackArray *stacks, StackId *stand_in, size_t function_count)
{
    struct Kin {
        StackId first_child, next_sibling;
    } *kin = NEW(struct Kin, stacks->count);
    for (StackId stack = (StackId)stacks->count - 1; stack != ROOT; stack--) {
        StackId *first = &kin[stacks->at[stack].parent].first_child;
        kin[stack].next_sibling = *first;
        *first = stack;
    }
    Descent descent = {
        .stacks = stacks->at,
        .frames = NEW(StackId, function_count + 1),
        .depth_of = NEW(uint32_t, function_count),
    };
    descent.stand_in = stand_in;
    ARRAY_PUSH(&descent.visits, (Visit){ROOT, 0, ROOT, 0});
    for (StackId next = kin[ROOT].first_child; next != ROOT;) {
        enter(&descent, next);
        next = kin[next].first_child;
        while (next == ROOT && descent.visits.count > 1)
            next = kin[leave(&descent)].next_sibling;
    }
    ARRAY_FREE(&descent.visits);
    free(descent.frames);
    free(descent.depth_of);
    free(kin);
}

/* The calls that moved to another parent. */
typedef struct {
    IntMap first_of_call; /* By parent and function. */
    bool *has_adopted;    /* By parent. */
} Adoptions;

/* What a stack becomes beneath its new parent: an earlier sibling of the same function, or itself.
 */
static StackId adopt(Adoptions *adoptions, const Stacks *stacks, const StackId *image,
                     StackId stack, Stack call)
{
    const StackId own_child = stacks_find(stacks, call.parent, call.function);
    if (own_child != NONE && own_child < stack)
        return image[own_child];
    StackId *first = intmap_slot(&adoptions->first_of_call, pair_key(call.parent, call.function));
    if (*first == NONE) {
        *first = stack;
        adoptions->has_adopted[call.parent] = true;
    }
    return *first;
}

/* `image` comes with each stack's stand-in, and is overwritten in order with what the stack
 * becomes. Of siblings that merge, the first stays, so that a parent still comes before its
 * children. */
static StackArray merge_siblings(const Stacks *stacks, StackId *image)
{
    const size_t count = stacks->all.count;
    const StackArray merged = {NEW_UNSET(Stack, count + 1), count, count + 1};
    Adoptions adoptions = {.has_adopted = NEW(bool, count)};
    merged.at[ROOT] = stacks->all.at[ROOT];
    for (StackId stack = 1; stack < count; stack++) {
        const Stack original = stacks->all.at[stack];
        const Stack call = merged.at[stack] = (Stack){image[original.parent], original.function};
        const bool is_removed = image[stack] != stack;
        if (is_removed) {
            image[stack] = image[image[stack]];
        } else if (call.parent != original.parent) {
            image[stack] = adopt(&adoptions, stacks, image, stack, call);
        } else if (adoptions.has_adopted[call.parent]) {
            const StackId adopted =
                intmap_get(&adoptions.first_of_call, pair_key(call.parent, call.function));
            image[stack] = adopted != NONE ? adopted : stack;
        }
    }
    intmap_free(&adoptions.first_of_call);
    free(adoptions.has_adopted);
    return merged;
}

Spliced splice_frames(const Stacks *stacks, const bool *hidden, bool flattens,
                      size_t function_count)
{
    /* At first, each stack's stand-in: itself, or an earlier stack if its frame is removed. */
    StackId *image = NEW_UNSET(StackId, stacks->all.count);
    image[ROOT] = ROOT;
    for (StackId stack = 1; stack < stacks->all.count; stack++)
        image[stack] =
            hidden && hidden[stack_function(stacks, stack)] ? stack_parent(stacks, stack) : stack;
    if (flattens)
        find_recursion(&stacks->all, image, function_count);
    if (stacks->links.count)
        return (Spliced){merge_siblings(stacks, image), image};
    /* A comparison keeps no links, since that saves up to a sixth of its memory. */
    Stacks linked = stacks_linked(&stacks->all);
    const Spliced spliced = {merge_siblings(&linked, image), image};
    stacks_unlink(&linked);
    return spliced;
}
