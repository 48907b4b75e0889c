#include "base/intmap.h"

static IntMapEntry *find(const IntMap *map, uint64_t key)
{
    HashProbe probe = hash_probe(&map->index, hash_integer(key));
    for (uint32_t id; (id = hash_next(&probe)) != NONE;) {
        if (map->entries.at[id].key == key)
            return &map->entries.at[id];
    }
    return NULL;
}

uint32_t intmap_get(const IntMap *map, uint64_t key)
{
    const IntMapEntry *entry = find(map, key);
    return entry ? entry->value : NONE;
}

uint32_t *intmap_slot(IntMap *map, uint64_t key)
{
    IntMapEntry *entry = find(map, key);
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
