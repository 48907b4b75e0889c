#include "base/intmap.h"

uint32_t *intmap_slot(IntMap *map, uint64_t key)
{
    IntMapEntry *entry = intmap_find(map, key);
    if (entry)
        return &entry->value;
    hash_insert(&map->index, hash_integer(key), (uint32_t)map->entries.count);
    ARRAY_PUSH(&map->entries, (IntMapEntry){key, NONE});
    return &ARRAY_LAST(&map->entries).value;
}

void intmap_free(IntMap *map)
{
    ARRAY_FREE(&map->entries);
    hash_free(&map->index);
}
