#include "report/stack_list.h"

static uint32_t key_of(const ListedStack *stack, bool by_group)
{
    return by_group ? stack->group : stack->node;
}

/* A stable counting sort. */
static void sort_by(StackList *list, bool by_group, size_t key_count)
{
    uint32_t *start = NEW(uint32_t, key_count + 1);
    ARRAY_EACH (stack, &list->stacks)
        start[key_of(stack, by_group) + 1]++;
    for (size_t key = 1; key < key_count; key++)
        start[key] += start[key - 1];
    ListedStack *sorted = NEW_UNSET(ListedStack, list->stacks.count);
    ARRAY_EACH (stack, &list->stacks)
        sorted[start[key_of(stack, by_group)]++] = *stack;
    free(list->stacks.at);
    list->stacks.at = sorted;
    list->stacks.capacity = list->stacks.count;
    free(start);
}

/* What a query hides entirely lies in a frame of the query's own, which no trace leads to. */
static TraceId trace_at(const CallTree *tree, NodeId node, RecordId record)
{
    const FunctionId function = calltree_origin(tree, tree->nodes.function[node]);
    return function < tree->profile_function_count ? tree->profile->records.at[record].trace
                                                   : NO_TRACE;
}

static bool is_same_stack(const ListedStack *a, const ListedStack *b)
{
    return a->node == b->node && a->group == b->group && a->trace == b->trace;
}

StackList stack_list_new(const CallTree *tree, StackGroups groups)
{
    const Profile *profile = tree->profile;
    const Slots *slots = &tree->shape.slots;
    StackList list = {0};
    for (uint32_t slot = 0; slot < slots->places.count; slot++) {
        const RecordId record = slot_record(slots, slot);
        const uint32_t group = groups == LIST_BY_THREAD ? record_label(profile, record, KEY_THREAD)
                                                        : profile->records.at[record].labels;
        const NodeId node = slots->places.at[slot];
        if (node == NONE)
            continue;
        const TraceId trace = groups == LIST_BY_TRACE ? trace_at(tree, node, record) : NO_TRACE;
        ARRAY_PUSH(&list.stacks, (ListedStack){group, node, slot, trace});
    }
    sort_by(&list, false, tree->nodes.count);
    sort_by(&list, true,
            groups == LIST_BY_THREAD ? dict_count(&profile->symbols->strings)
                                     : labels_set_count(&profile->labels));
    uint32_t count = 0;
    ARRAY_EACH (stack, &list.stacks) {
        const size_t slot = stack->row;
        const size_t record = slot_record(slots, slot);
        if (!count || !is_same_stack(stack, &list.stacks.at[count - 1])) {
            list.stacks.at[count] = (ListedStack){stack->group, stack->node, count, stack->trace};
            count++;
        }
        for (MetricId column = 0; column < tree->column_count; column++) {
            matrix_add(&list.weights, count - 1, column,
                       weights_get(tree->shape.weights, record, column) *
                           slot_factors(slots, slot)[column]);
        }
    }
    list.stacks.count = count;
    return list;
}

void stack_list_free(StackList *list)
{
    ARRAY_FREE(&list->stacks);
    matrix_free(&list->weights);
}

static Text frame_text(StackWriter *writer, NodeId node)
{
    const FunctionId function = writer->tree->nodes.function[node];
    ARRAY_EXTEND(&writer->spellings, (size_t)function + 1, 0);
    Spelling *spelling = &writer->spellings.at[function];
    if (!spelling->length) {
        spelling->start = writer->frames.count;
        writer->spell_frame(&writer->frames, writer->context, function,
                            (uint32_t)writer->functions.count);
        spelling->length = writer->frames.count - spelling->start;
        ARRAY_PUSH(&writer->functions, function);
    }
    return (Text){writer->frames.at + spelling->start, spelling->length};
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

Text stack_writer_text(StackWriter *writer, NodeId node)
{
    const Preorder *nodes = &writer->tree->nodes;
    Buffer *stack = &writer->stack;
    NodeId shared = writer->spelled;
    for (; node < shared || node >= nodes->end[shared]; shared = nodes->parent[shared])
        stack->count -= frame_text(writer, shared).length;
    for (writer->spelled = node; node != shared; node = nodes->parent[node])
        ARRAY_PUSH(&writer->pending, node);
    while (writer->pending.count) {
        const Text frame = frame_text(writer, ARRAY_POP(&writer->pending));
        if (writer->leaf_first)
            prepend(stack, frame);
        else
            buffer_append(stack, frame);
    }
    return (Text){stack->at + (writer->leaf_first ? stack->capacity - stack->count : 0),
                  stack->count};
}

void stack_writer_free(StackWriter *writer)
{
    ARRAY_FREE(&writer->functions);
    ARRAY_FREE(&writer->frames);
    ARRAY_FREE(&writer->stack);
    ARRAY_FREE(&writer->spellings);
    ARRAY_FREE(&writer->pending);
}
