#include "base/array.h"

#include <wchar.h>

enum { SMALLEST_CAPACITY = 16 };

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    *capacity = MAX(wanted, MAX(*capacity * 2, (size_t)SMALLEST_CAPACITY));
    return memory_resize(items, *capacity, size);
}

void *array_duplicate(const void *items, size_t count, size_t size)
{
    return count ? memcpy(memory_unset(count, size), items, count * size) : NULL;
}

void array_fill(void *items, size_t *count, size_t wanted, size_t size, int fill)
{
    memset((char *)items + *count * size, fill, (wanted - *count) * size);
    *count = wanted;
}

uint32_t *ids_new(size_t count)
{
    return memset(NEW_UNSET(uint32_t, count), ARRAY_FILL_NONE, count * sizeof(uint32_t));
}

size_t ids_find(const uint32_t *ids, size_t count, uint32_t id, size_t start)
{
    /* This is memchr() for 32 bits, and several times quicker than a loop. */
    _Static_assert(sizeof(wchar_t) == sizeof id, "ids can be searched as wide characters");
    const wchar_t *all = (const wchar_t *)ids;
    const wchar_t *found = wmemchr(all + start, (wchar_t)id, count - start);
    return found ? (size_t)(found - all) : count;
}

void ids_reverse(IdArray *ids)
{
    for (size_t low = 0, high = ids->count; low + 1 < high; low++, high--) {
        const uint32_t swapped = ids->at[low];
        ids->at[low] = ids->at[high - 1];
        ids->at[high - 1] = swapped;
    }
}
