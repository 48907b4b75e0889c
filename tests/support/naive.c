#include "support/naive.h"

Naive naive_of(const Profile *profile)
{
    const Stacks *stacks = &profile->stacks;
    Naive naive = {.count = profile->records.count};
    ck_assert_uint_le(naive.count, NAIVE_STACKS);
    for (size_t i = 0; i < naive.count; i++) {
        naive.at[i].weight = weights_get(&profile->weights, i, 0);
        for (StackId stack = profile->records.at[i].stack; stack != ROOT;
             stack = stack_parent(stacks, stack))
            naive.at[i].frames[stack_depth(stacks, stack) - 1] =
                *function_name(profile->symbols, stack_function(stacks, stack)).at;
    }
    return naive;
}

static double sum_alike(const Naive *naive, const char *frames, size_t length)
{
    double sum = 0;
    ARRAY_EACH (stack, naive)
        sum += strncmp(stack->frames, frames, length) == 0 ? stack->weight : 0;
    return sum;
}

double naive_self(const Naive *naive, const char *frames)
{
    return sum_alike(naive, frames, NAIVE_DEPTH);
}

double naive_total(const Naive *naive, const char *frames)
{
    return sum_alike(naive, frames, strlen(frames));
}

void naive_reverse(char *frames)
{
    char copy[NAIVE_DEPTH];
    const size_t length = strlen(frames);
    memcpy(copy, frames, length + 1);
    for (size_t i = 0; i < length; i++)
        frames[i] = copy[length - 1 - i];
}

const char *naive_spell(const Symbols *symbols, const IdArray *functions)
{
    char *letters = keep(NEW(char, functions->count + 1), free);
    for (size_t i = 0; i < functions->count; i++)
        letters[i] = *function_name(symbols, functions->at[i]).at;
    return letters;
}

void assert_tree_is(const CallTree *tree, const Naive *naive)
{
    IdArray path = {0};
    for (NodeId node = ROOT; node < tree->nodes.count; node++) {
        calltree_path(tree, node, &path);
        const char *frames = naive_spell(tree->symbols, &path);
        ck_assert_double_eq(calltree_self(tree, node, 0), naive_self(naive, frames));
        ck_assert_double_eq(calltree_total(tree, node, 0), naive_total(naive, frames));
    }
    ARRAY_FREE(&path);
}
