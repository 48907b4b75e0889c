#include "report/stack_list.h"

static uint32_t key_of(const ListedStack *stack, bool by_thread)
{
    return by_thread ? stack->thread : stack->node;
}

/* A stable counting sort. */
static void sort_by(StackList *list, bool by_thread, size_t key_count)
{
    uint32_t *start = NEW(uint32_t, key_count + 1);
    ARRAY_EACH (stack, &list->stacks)
        start[key_of(stack, by_thread) + 1]++;
    for (size_t key = 1; key < key_count; key++)
        start[key] += start[key - 1];
    ListedStack *sorted = NEW_UNSET(ListedStack, list->stacks.count);
    ARRAY_EACH (stack, &list->stacks)
        sorted[start[key_of(stack, by_thread)]++] = *stack;
    free(list->stacks.at);
    list->stacks.at = sorted;
    list->stacks.capacity = list->stacks.count;
    free(start);
}

StackList stack_list_new(const CallTree *tree)
{
    const Slots *slots = &tree->slots;
    StackList list = {0};
    for (uint32_t slot = 0; slot < slots->places.count; slot++) {
        const ThreadId thread = tree->profile->records.at[slot_record(slots, slot)].thread;
        if (slots->places.at[slot] != NONE)
            ARRAY_PUSH(&list.stacks, (ListedStack){thread, slots->places.at[slot], slot});
    }
    sort_by(&list, false, tree->nodes.count);
    sort_by(&list, true, tree->profile->threads.count);
    uint32_t count = 0;
    ARRAY_EACH (stack, &list.stacks) {
        const size_t slot = stack->row;
        const size_t record = slot_record(slots, slot);
        if (!count || stack->node != list.stacks.at[count - 1].node ||
            stack->thread != list.stacks.at[count - 1].thread) {
            list.stacks.at[count] = (ListedStack){stack->thread, stack->node, count};
            count++;
        }
        for (MetricId column = 0; column < tree->column_count; column++) {
            if (part_takes(slot_part(slots, slot), column_metric(tree->profile, column)))
                ledger_add(&list.weights, count - 1, column,
                           ledger_get(tree->weights, record, column));
        }
    }
    list.stacks.count = count;
    return list;
}

void stack_list_free(StackList *list)
{
    ARRAY_FREE(&list->stacks);
    ledger_free(&list->weights);
}

static Text frame_text(Speller *speller, NodeId node)
{
    const FunctionId function = speller->tree->nodes.function[node];
    ARRAY_EXTEND(&speller->spellings, (size_t)function + 1, 0);
    Spelling *spelling = &speller->spellings.at[function];
    if (!spelling->length) {
        spelling->start = speller->frames.count;
        speller->spell_frame(&speller->frames, speller->tree->profile->symbols, function,
                             (uint32_t)speller->functions.count);
        spelling->length = speller->frames.count - spelling->start;
        ARRAY_PUSH(&speller->functions, function);
    }
    return (Text){speller->frames.at + spelling->start, spelling->length};
}

/* Leaf first, the text lies at the end of its buffer, so that the outer frames stay in place. */
static void prepend(Buffer *stack, Text frame)
{
    const size_t old_capacity = stack->capacity;
    ARRAY_RESERVE(stack, stack->count + frame.length);
    char *start = stack->at + stack->capacity - stack->count;
    if (stack->capacity != old_capacity)
        memmove(start, stack->at + old_capacity - stack->count, stack->count);
    memcpy(start - frame.length, frame.at, frame.length);
    stack->count += frame.length;
}

Text speller_stack(Speller *speller, NodeId node)
{
    const Preorder *nodes = &speller->tree->nodes;
    Buffer *stack = &speller->stack;
    NodeId shared = speller->spelled;
    for (; node < shared || node >= nodes->end[shared]; shared = nodes->parent[shared])
        stack->count -= frame_text(speller, shared).length;
    for (speller->spelled = node; node != shared; node = nodes->parent[node])
        ARRAY_PUSH(&speller->pending, node);
    while (speller->pending.count) {
        const Text frame = frame_text(speller, ARRAY_POP(&speller->pending));
        if (speller->leaf_first)
            prepend(stack, frame);
        else
            buffer_append(stack, frame);
    }
    return (Text){stack->at + (speller->leaf_first ? stack->capacity - stack->count : 0),
                  stack->count};
}

void speller_free(Speller *speller)
{
    ARRAY_FREE(&speller->functions);
    ARRAY_FREE(&speller->frames);
    ARRAY_FREE(&speller->stack);
    ARRAY_FREE(&speller->spellings);
    ARRAY_FREE(&speller->pending);
}
