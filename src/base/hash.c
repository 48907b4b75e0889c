#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t fingerprint_bytes(const void *bytes, size_t length)
{
    return XXH3_64bits(bytes, length);
}

enum { FIRST_SIZE = 64 };

static void place(HashIndex *index, HashSlot slot)
{
    uint32_t position = slot.hash & index->mask;
    while (index->slots[position].id_plus_one)
        position = (position + 1) & index->mask;
    index->slots[position] = slot;
}

static void grow(HashIndex *index)
{
    HashSlot *old_slots = index->slots;
    const size_t old_size = old_slots ? (size_t)index->mask + 1 : 0;
    const size_t size = MAX(old_size * 2, (size_t)FIRST_SIZE);
    index->slots = NEW(HashSlot, size);
    index->mask = (uint32_t)(size - 1);
    for (size_t i = 0; i < old_size; i++) {
        if (old_slots[i].id_plus_one)
            place(index, old_slots[i]);
    }
    free(old_slots);
}

void hash_insert(HashIndex *index, uint32_t hash, uint32_t id)
{
    if (hash_is_full(index))
        grow(index);
    place(index, (HashSlot){hash, id + 1});
    index->count++;
}

HashIndex hash_copy(const HashIndex *index)
{
    HashIndex copy = *index;
    const size_t size = (size_t)index->mask + 1;
    if (index->slots)
        copy.slots = memcpy(NEW_UNSET(HashSlot, size), index->slots, size * sizeof(HashSlot));
    return copy;
}

void hash_free(HashIndex *index)
{
    free(index->slots);
    *index = (HashIndex){0};
}
