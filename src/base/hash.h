/* An open-addressing index over items that live in the user's own array. It stores only hashes
 * and ids, so the user compares the keys:
 *
 *     HashProbe probe = hash_probe(&index, hash);
 *     for (uint32_t id; (id = hash_next(&probe)) != NONE;)
 *         if (same(items[id], key))
 *             return id;
 *     hash_insert(&index, hash, new_id);
 */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/array.h"

#include <stdbool.h>

typedef struct {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 marks a free slot. */
} HashSlot;

/* Starts zeroed. */
typedef struct {
    HashSlot *slots;
    uint32_t mask, count;
} HashIndex;

typedef struct {
    const HashIndex *index;
    uint32_t hash, position;
} HashProbe;

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

static inline uint32_t hash_integer(uint64_t key)
{
    key *= GOLDEN_RATIO;
    return (uint32_t)((key ^ key >> 32) * GOLDEN_RATIO >> 32);
}

static inline uint64_t pair_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline HashProbe hash_probe(const HashIndex *index, uint32_t hash)
{
    return (HashProbe){index, hash, hash};
}

/* The next id stored with the probe's hash, or NONE. */
static inline uint32_t hash_next(HashProbe *probe)
{
    const HashIndex *index = probe->index;
    while (index->count) {
        const HashSlot slot = index->slots[probe->position++ & index->mask];
        if (!slot.id_plus_one)
            break;
        if (slot.hash == probe->hash)
            return slot.id_plus_one - 1;
    }
    return NONE;
}

/* Starts fetching what a probe will look at first. Unless it is inlined, gcc takes this for a
 * function without effect, and drops it. */
ALWAYS_INLINE void hash_expect(const HashIndex *index, uint32_t hash)
{
    if (index->count)
        __builtin_prefetch(&index->slots[hash & index->mask]);
}

/* Wide enough to stand for the bytes: among a million different ones, the chance that any two have
 * the same is 1 in 30 million. */
uint64_t fingerprint_bytes(const void *bytes, size_t length);

/* Stands for what the fingerprint does, followed by a number. */
static inline uint64_t fingerprint_with(uint64_t fingerprint, uint64_t number)
{
    return fingerprint * GOLDEN_RATIO + number;
}

static inline uint32_t hash_bytes(const void *bytes, size_t length)
{
    return (uint32_t)fingerprint_bytes(bytes, length);
}

void hash_insert(HashIndex *index, uint32_t hash, uint32_t id);

static inline bool hash_is_full(const HashIndex *index)
{
    return index->count >= index->mask / 4 * 3;
}

/* hash_insert() after a probe that found nothing, and so has stopped at the free slot. */
static inline void hash_insert_probed(HashIndex *index, const HashProbe *probe, uint32_t id)
{
    if (!index->count || hash_is_full(index)) {
        hash_insert(index, probe->hash, id);
        return;
    }
    index->slots[(probe->position - 1) & index->mask] = (HashSlot){probe->hash, id + 1};
    index->count++;
}

HashIndex hash_copy(const HashIndex *index);
void hash_free(HashIndex *index);

#endif
