/* Remembers two numbers for each 64-bit key. Unlike in an IntMap they lie beside the key, so a
 * look-up in a large table waits for memory once, and that wait can be started early. */
#ifndef BASE_MEMO_H
#define BASE_MEMO_H

#include "base/hash.h"

typedef struct {
    uint64_t key;
    uint32_t id; /* Never 0, which marks a free slot. */
    uint32_t extra;
} Memo;

/* Starts zeroed. */
typedef struct {
    Memo *slots;
    uint32_t mask, count;
} MemoTable;

/* NULL when the key is absent. Valid until a memo is added. */
static inline Memo *memo_find(const MemoTable *table, uint64_t key)
{
    for (uint32_t position = hash_integer(key); table->count; position++) {
        Memo *slot = &table->slots[position & table->mask];
        if (!slot->id)
            break;
        if (slot->key == key)
            return slot;
    }
    return NULL;
}

/* As hash_expect(). */
ALWAYS_INLINE void memo_expect(const MemoTable *table, uint64_t key)
{
    if (table->count)
        __builtin_prefetch(&table->slots[hash_integer(key) & table->mask]);
}

/* For a key that is absent. The result is valid until the next is added. */
Memo *memo_add(MemoTable *table, Memo memo);
void memo_table_free(MemoTable *table);

#endif
