/* Sorting for what comes almost in order, as events and samples do. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/array.h"

typedef int Compare(const void *left, const void *right, void *context);

/* By insertion, for as long as items are near their places; otherwise as ARRAY_SORT does. It is
 * inlined so that the size and the comparison are known. */
ALWAYS_INLINE void sort_nearly_sorted(char *items, size_t count, size_t size, Compare *compare)
{
    enum { MOVES_PER_ITEM = 48, LARGEST_ITEM = 64 };
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        if (compare(items + i * size, items + (i - 1) * size, NULL) >= 0)
            continue;
        _Alignas(max_align_t) char item[LARGEST_ITEM];
        memcpy(item, items + i * size, size);
        size_t place = i;
        for (; place && compare(item, items + (place - 1) * size, NULL) < 0; place--)
            memcpy(items + place * size, items + (place - 1) * size, size);
        memcpy(items + place * size, item, size);
        moves += i - place;
        if (moves > count * MOVES_PER_ITEM) {
            qsort_r(items, count, size, compare, NULL);
            return;
        }
    }
}

#define ARRAY_SORT_NEARLY_SORTED(array, compare) \
    sort_nearly_sorted((char *)(array)->at, (array)->count, sizeof *(array)->at, compare)

#endif
