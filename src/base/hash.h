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

static inline uint32_t hash_integer(uint64_t key)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    key *= golden_ratio;
    return (uint32_t)((key ^ key >> 32) * golden_ratio >> 32);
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

/* Wide enough to stand for the bytes: among a million different ones, the chance that any two have
 * the same is 1 in 30 million. */
uint64_t fingerprint_bytes(const void *bytes, size_t length);

static inline uint32_t hash_bytes(const void *bytes, size_t length)
{
    return (uint32_t)fingerprint_bytes(bytes, length);
}

void hash_insert(HashIndex *index, uint32_t hash, uint32_t id);
HashIndex hash_copy(const HashIndex *index);
void hash_free(HashIndex *index);

#endif
