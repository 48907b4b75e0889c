#include "report/stack_list.h"

static int compare_stacks(const void *left, const void *right, void *context)
{
    (void)context;
    const ListedStack *a = left;
    const ListedStack *b = right;
    return ORDER(pair_key(a->thread, a->node), pair_key(b->thread, b->node));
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
    ARRAY_SORT(&list.stacks, compare_stacks, NULL);
    uint32_t count = 0;
    ARRAY_EACH (stack, &list.stacks) {
        const size_t slot = stack->row;
        const size_t record = slot_record(slots, slot);
        if (!count || compare_stacks(stack, &list.stacks.at[count - 1], NULL) != 0) {
            list.stacks.at[count] = (ListedStack){stack->thread, stack->node, count};
            count++;
        }
        for (MetricId column = 0; column < tree->column_count; column++) {
            if (slot_takes(slots, slot, column_metric(tree->profile, column)))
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

Text speller_stack(Speller *speller, NodeId node)
{
    const Preorder *nodes = &speller->tree->nodes;
    if (speller->leaf_first) {
        speller->stack.count = 0;
        for (; node != ROOT; node = nodes->parent[node])
            buffer_append(&speller->stack, frame_text(speller, node));
        return buffer_text(&speller->stack);
    }
    NodeId shared = speller->spelled;
    for (; node < shared || node >= nodes->end[shared]; shared = nodes->parent[shared])
        speller->stack.count -= frame_text(speller, shared).length;
    for (speller->spelled = node; node != shared; node = nodes->parent[node])
        ARRAY_PUSH(&speller->pending, node);
    while (speller->pending.count)
        buffer_append(&speller->stack, frame_text(speller, ARRAY_POP(&speller->pending)));
    return buffer_text(&speller->stack);
}

void speller_free(Speller *speller)
{
    ARRAY_FREE(&speller->functions);
    ARRAY_FREE(&speller->frames);
    ARRAY_FREE(&speller->stack);
    ARRAY_FREE(&speller->spellings);
    ARRAY_FREE(&speller->pending);
}
