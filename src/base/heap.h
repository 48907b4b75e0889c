/* A priority queue of ids. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/array.h"

typedef struct {
    double weight;
    uint32_t id;
} Weighted;

/* Starts zeroed. Free with ARRAY_FREE. */
typedef ARRAY(Weighted) Heap;

void heap_push(Heap *heap, double weight, uint32_t id);
/* Takes the heaviest, and of equals the lowest id. The heap must not be empty. */
Weighted heap_pop(Heap *heap);
/* The same as taking the heaviest and pushing it with this weight. */
void heap_lighten_top(Heap *heap, double weight);

#endif
