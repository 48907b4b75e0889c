#include "base/id_lists.h"

#include "base/text.h"

static Text bytes_of(IdSlice list)
{
    return (Text){(const char *)list.at, list.count * sizeof *list.at};
}

size_t ids_common_suffix(IdSlice a, IdSlice b)
{
    return text_common_suffix(bytes_of(a), bytes_of(b)) / sizeof *a.at;
}

static uint32_t add(IdLists *lists, IdSlice list, uint32_t hash)
{
    const uint32_t id = id_lists_count(lists);
    ARRAY_RESERVE(&lists->items, lists->items.count + list.count);
    if (list.count)
        memcpy(lists->items.at + lists->items.count, list.at, bytes_of(list).length);
    lists->items.count += list.count;
    ARRAY_PUSH(&lists->ends, lists->items.count);
    hash_insert(&lists->index, hash, id);
    return id;
}

uint32_t id_lists_intern(IdLists *lists, IdSlice list)
{
    const uint32_t hash = hash_bytes(list.at, bytes_of(list).length);
    HashProbe probe = hash_probe(&lists->index, hash);
    for (uint32_t id; (id = hash_next(&probe)) != NONE;) {
        if (text_equals(bytes_of(id_lists_get(lists, id)), bytes_of(list)))
            return id;
    }
    return add(lists, list, hash);
}

void id_lists_prefetch(const IdLists *lists, IdSlice list)
{
    const HashIndex *index = &lists->index;
    if (index->count)
        __builtin_prefetch(&index->slots[hash_bytes(list.at, bytes_of(list).length) & index->mask]);
}

uint32_t id_lists_add(IdLists *lists, IdSlice list)
{
    return add(lists, list, hash_bytes(list.at, bytes_of(list).length));
}

void id_lists_free(IdLists *lists)
{
    ARRAY_FREE(&lists->items);
    ARRAY_FREE(&lists->ends);
    hash_free(&lists->index);
}
