/* Counts the owners of data that no longer changes, so that its copies can share it. Any thread may
 * copy or release such data. */
#ifndef BASE_OWNERS_H
#define BASE_OWNERS_H

#include "base/memory.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Starts zeroed, for data that has one owner and may still change. */
typedef struct {
    atomic_uint *count;
} Owners;

static inline void owners_freeze(Owners *owners)
{
    if (!owners->count) {
        owners->count = NEW(atomic_uint, 1);
        *owners->count = 1;
    }
}

/* False when the data is not frozen, so that a copy needs its own. */
static inline bool owners_join(Owners owners)
{
    if (owners.count)
        ++*owners.count;
    return owners.count != NULL;
}

/* True for the last owner, who then frees the data. */
static inline bool owners_leave(Owners owners)
{
    const bool is_last = !owners.count || --*owners.count == 0;
    if (is_last)
        free(owners.count);
    return is_last;
}

#endif
