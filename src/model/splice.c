#include "model/splice.h"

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

/* Turns each stand-in into its image. Of siblings that merge, the first stays, so that a parent
 * still comes before its children. */
static StackArray merge_siblings(const Stacks *stacks, StackId *image)
{
    const size_t count = stacks->all.count;
    const StackArray merged = {NEW_UNSET(Stack, count + 1), count, count + 1};
    bool *has_adopted = NEW(bool, count);
    IntMap adopted = {0};
    merged.at[ROOT] = stacks->all.at[ROOT];
    for (StackId stack = 1; stack < count; stack++) {
        const Stack original = stacks->all.at[stack];
        const StackId parent = image[original.parent];
        const uint64_t call = pair_key(parent, original.function);
        merged.at[stack] = (Stack){parent, original.function};
        if (image[stack] != stack) {
            image[stack] = image[image[stack]];
        } else if (parent != original.parent) {
            const StackId twin = stacks_find(stacks, parent, original.function);
            StackId *first = twin < stack ? &image[twin] : intmap_slot(&adopted, call);
            image[stack] = *first = MIN(*first, stack);
            has_adopted[parent] |= image[stack] == stack;
        } else if (has_adopted[parent]) {
            const StackId twin = intmap_get(&adopted, call);
            image[stack] = MIN(twin, stack);
        }
    }
    intmap_free(&adopted);
    free(has_adopted);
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
    return (Spliced){merge_siblings(stacks, image), image};
}
