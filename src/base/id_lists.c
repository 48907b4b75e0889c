#include "base/id_lists.h"

#include <assert.h>

size_t ids_common_suffix(IdSlice a, IdSlice b)
{
    return text_common_suffix(ids_bytes(a), ids_bytes(b)) / sizeof *a.at;
}

uint32_t id_lists_add(IdLists *lists, IdSlice list)
{
    assert(!lists->owners.count);
    ARRAY_RESERVE(&lists->items, lists->items.count + list.count);
    if (list.count)
        memcpy(lists->items.at + lists->items.count, list.at, ids_bytes(list).length);
    lists->items.count += list.count;
    ARRAY_PUSH(&lists->ends, lists->items.count);
    return id_lists_count(lists) - 1;
}

static uint32_t hash_list(IdSlice list)
{
    return hash_bytes(list.at, ids_bytes(list).length);
}

uint32_t id_lists_intern(IdLists *lists, IdSlice list)
{
    for (uint32_t id = lists->index.count; id < id_lists_count(lists); id++)
        hash_insert(&lists->index, hash_list(id_lists_get(lists, id)), id);
    const uint32_t hash = hash_list(list);
    HashProbe probe = hash_probe(&lists->index, hash);
    for (uint32_t id; (id = hash_next(&probe)) != NONE;) {
        if (text_equals(ids_bytes(id_lists_get(lists, id)), ids_bytes(list)))
            return id;
    }
    hash_insert(&lists->index, hash, id_lists_count(lists));
    return id_lists_add(lists, list);
}

IdLists id_lists_copy(const IdLists *lists)
{
    IdLists copy = *lists;
    copy.index = (HashIndex){0};
    if (!owners_join(copy.owners)) {
        ARRAY_DETACH(&copy.items);
        ARRAY_DETACH(&copy.ends);
    }
    return copy;
}

void id_lists_free(IdLists *lists)
{
    if (owners_leave(lists->owners)) {
        free(lists->items.at);
        free(lists->ends.at);
    }
    hash_free(&lists->index);
    *lists = (IdLists){0};
}
