/* The namespace, class or function in which an entry of DWARF is declared. Entries point only to
 * their children, so an owner is found from the top of the unit down. */
#ifndef PARSERS_SYMBOLS_DEBUG_OWNERS_H
#define PARSERS_SYMBOLS_DEBUG_OWNERS_H

#include "base/id_lists.h"
#include "base/intmap.h"

#include <elfutils/libdw.h>

/* Remembers the entries that a search has passed. All zeros is a valid, empty one. */
typedef struct {
    IntMap list_of;  /* By an entry's pointer, where its list starts in `offsets`. */
    IdArray offsets; /* Each list is a count, and then how far each child lies from its parent. */
} DebugOwners;

/* Replaces the entry with its owner. False at the top of a unit, and in any language but C++,
 * since the others put all that tells a function apart in its name. */
bool debug_owners_find(DebugOwners *owners, Dwarf_Die *entry);
void debug_owners_free(DebugOwners *owners);

#endif
