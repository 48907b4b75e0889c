#include "base/heap.h"

#include <stdbool.h>

static bool comes_before(Weighted a, Weighted b)
{
    return a.weight != b.weight ? a.weight > b.weight : a.id < b.id;
}

void heap_push(Heap *heap, double weight, uint32_t id)
{
    const Weighted added = {weight, id};
    size_t hole = heap->count;
    ARRAY_PUSH(heap, added);
    for (; hole && comes_before(added, heap->at[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap->at[hole] = heap->at[(hole - 1) / 2];
    heap->at[hole] = added;
}

static void replace_top(Heap *heap, Weighted item)
{
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < heap->count; hole = child) {
        child += child + 1 < heap->count && comes_before(heap->at[child + 1], heap->at[child]);
        if (!comes_before(heap->at[child], item))
            break;
        heap->at[hole] = heap->at[child];
    }
    heap->at[hole] = item;
}

Weighted heap_pop(Heap *heap)
{
    const Weighted top = heap->at[0];
    const Weighted last = ARRAY_POP(heap);
    replace_top(heap, last);
    return top;
}

void heap_lighten_top(Heap *heap, double weight)
{
    replace_top(heap, (Weighted){weight, heap->at[0].id});
}
