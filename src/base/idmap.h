/* Maps the ids that a file gives its own items. They mostly count up from 1, which an array
 * serves, but need not. */
#ifndef BASE_IDMAP_H
#define BASE_IDMAP_H

#include "base/intmap.h"

/* Starts zeroed, but for `small_limit`. */
typedef struct {
    uint64_t small_limit; /* Ids below it go into the array, which may grow to that length. */
    IdArray of_small;
    IntMap of_large;
} IdMap;

/* For a file's one table of something, whose size is not known beforehand. */
#define IDMAP_START ((IdMap){.small_limit = 1 << 20})

/* NONE when the id is absent. */
static inline uint32_t idmap_get(const IdMap *map, uint64_t id)
{
    return id < map->of_small.count ? map->of_small.at[id] : intmap_get(&map->of_large, id);
}

/* As intmap_slot(). */
static inline uint32_t *idmap_slot(IdMap *map, uint64_t id)
{
    if (id >= map->small_limit)
        return intmap_slot(&map->of_large, id);
    ARRAY_EXTEND(&map->of_small, (size_t)id + 1, ARRAY_FILL_NONE);
    return &map->of_small.at[id];
}

static inline void idmap_free(IdMap *map)
{
    ARRAY_FREE(&map->of_small);
    intmap_free(&map->of_large);
}

#endif
