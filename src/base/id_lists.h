/* Interns lists of ids, as Dict does texts. Lists are numbered from 0 in order of first sight. */
#ifndef BASE_ID_LISTS_H
#define BASE_ID_LISTS_H

#include "base/hash.h"
#include "base/owners.h"
#include "base/text.h"

/* Borrowed ids. */
typedef struct {
    const uint32_t *at;
    size_t count;
} IdSlice;

/* Starts zeroed. */
typedef struct {
    IdArray items;
    ARRAY(size_t) ends; /* Where each list ends in `items`. */
    HashIndex index;    /* Of as many of the first lists as it counts. */
    Owners owners;      /* Of the items and ends. */
} IdLists;

/* Finds or adds the list, which must not lie within `lists`. */
uint32_t id_lists_intern(IdLists *lists, IdSlice list);
/* Adds it even when it is there already, and spares the hashing until a list is next interned. */
uint32_t id_lists_add(IdLists *lists, IdSlice list);
/* It shares the lists if they are frozen. */
IdLists id_lists_copy(const IdLists *lists);
void id_lists_free(IdLists *lists);

/* Valid until a list is added. */
static inline IdSlice id_lists_get(const IdLists *lists, uint32_t id)
{
    const size_t start = id ? lists->ends.at[id - 1] : 0;
    return (IdSlice){lists->items.at + start, lists->ends.at[id] - start};
}

static inline uint32_t id_lists_count(const IdLists *lists)
{
    return (uint32_t)lists->ends.count;
}

static inline Text ids_bytes(IdSlice list)
{
    return (Text){(const char *)list.at, list.count * sizeof *list.at};
}

size_t ids_common_suffix(IdSlice a, IdSlice b);

static inline IdSlice ids_slice(const IdArray *ids)
{
    return (IdSlice){ids->at, ids->count};
}

#endif
