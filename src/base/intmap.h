/* Maps 64-bit keys, however sparse or large, to ids. */
#ifndef BASE_INTMAP_H
#define BASE_INTMAP_H

#include "base/hash.h"

typedef struct {
    uint64_t key;
    uint32_t value;
} IntMapEntry;

/* Starts zeroed. */
typedef struct {
    ARRAY(IntMapEntry) entries; /* In order of insertion. */
    HashIndex index;
} IntMap;

/* NULL when the key is absent. */
static inline IntMapEntry *intmap_find(const IntMap *map, uint64_t key)
{
    HashProbe probe = hash_probe(&map->index, hash_integer(key));
    for (uint32_t id; (id = hash_next(&probe)) != NONE;) {
        if (map->entries.at[id].key == key)
            return &map->entries.at[id];
    }
    return NULL;
}

/* NONE when the key is absent. */
static inline uint32_t intmap_get(const IntMap *map, uint64_t key)
{
    const IntMapEntry *entry = intmap_find(map, key);
    return entry ? entry->value : NONE;
}

/* Where the key's value is kept, holding NONE if the key is new. Valid until the next call. */
uint32_t *intmap_slot(IntMap *map, uint64_t key);
void intmap_free(IntMap *map);

#endif
