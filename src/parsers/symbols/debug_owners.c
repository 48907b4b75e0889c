#include "parsers/symbols/debug_owners.h"

#include <dwarf.h>

/* A copy refers to its definition, and that to its declaration. A damaged file may loop. */
enum { MOST_REFERENCES = 8 };

static Dwarf_Die declaration_of(Dwarf_Die entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Die next;
    for (int i = 0; i < MOST_REFERENCES; i++) {
        if (!dwarf_formref_die(dwarf_attr(&entry, DW_AT_abstract_origin, &attribute), &next) &&
            !dwarf_formref_die(dwarf_attr(&entry, DW_AT_specification, &attribute), &next))
            break;
        entry = next;
    }
    return entry;
}

static bool is_cplusplus(Dwarf_Die *unit)
{
    const int language = dwarf_srclang(unit);
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

static size_t distance_between(const Dwarf_Die *earlier, const Dwarf_Die *later)
{
    return (size_t)((const char *)later->addr - (const char *)earlier->addr);
}

static IdSlice children_of(DebugOwners *owners, Dwarf_Die *parent)
{
    IdArray *offsets = &owners->offsets;
    uint32_t *start = intmap_slot(&owners->list_of, (uintptr_t)parent->addr);
    if (*start == NONE) {
        *start = (uint32_t)offsets->count;
        ARRAY_PUSH(offsets, 0);
        Dwarf_Die child;
        for (int status = dwarf_child(parent, &child); status == 0;
             status = dwarf_siblingof(&child, &child))
            ARRAY_PUSH(offsets, (uint32_t)distance_between(parent, &child));
        offsets->at[*start] = (uint32_t)offsets->count - *start - 1;
    }
    return (IdSlice){offsets->at + *start + 1, offsets->at[*start]};
}

/* Moves to the child that is `wanted` or holds it: the last that does not start after it. */
static bool step_towards(DebugOwners *owners, Dwarf_Die *entry, const Dwarf_Die *wanted)
{
    const IdSlice children = children_of(owners, entry);
    size_t passed = 0;
    for (size_t end = children.count; passed < end;) {
        const size_t middle = passed + (end - passed) / 2;
        if (children.at[middle] <= distance_between(entry, wanted))
            passed = middle + 1;
        else
            end = middle;
    }
    return passed && dwarf_die_addr_die(dwarf_cu_getdwarf(entry->cu),
                                        (char *)entry->addr + children.at[passed - 1], entry);
}

bool debug_owners_find(DebugOwners *owners, Dwarf_Die *entry)
{
    Dwarf_Die wanted = declaration_of(*entry);
    Dwarf_Die passing;
    if (!dwarf_diecu(&wanted, &passing, NULL, NULL) || !is_cplusplus(&passing))
        return false;
    Dwarf_Die owner = {0};
    while (step_towards(owners, &passing, &wanted) && passing.addr != wanted.addr) {
        if (dwarf_tag(&passing) != DW_TAG_lexical_block)
            owner = passing;
    }
    if (passing.addr != wanted.addr || !owner.addr)
        return false;
    *entry = owner;
    return true;
}

void debug_owners_free(DebugOwners *owners)
{
    intmap_free(&owners->list_of);
    ARRAY_FREE(&owners->offsets);
}
