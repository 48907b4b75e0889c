#include "model/locations.h"

#include <assert.h>

void locations_init(Locations *locations)
{
    *locations = (Locations){0};
    ARRAY_PUSH(&locations->all, (Location){.function = NONE});
    id_lists_add(&locations->traces, (IdSlice){0});
    ARRAY_PUSH(&locations->stack_of_trace, ROOT);
}

void locations_free(Locations *locations)
{
    ARRAY_FREE(&locations->all);
    hash_free(&locations->index);
    id_lists_free(&locations->traces);
    ARRAY_FREE(&locations->stack_of_trace);
}

static bool is_same(const Location *a, const Location *b)
{
    return a->function == b->function && a->file == b->file && a->line == b->line &&
           a->inlined_into == b->inlined_into && a->binary == b->binary && a->address == b->address;
}

LocationId locations_intern(Locations *locations, Location location)
{
    assert(location.inlined_into < locations->all.count);
    const uint32_t place = hash_integer(pair_key(location.line, location.inlined_into));
    const uint32_t hash = hash_integer(pair_key(location.function, place) + location.address);
    HashProbe probe = hash_probe(&locations->index, hash);
    for (LocationId id; (id = hash_next(&probe)) != NONE;) {
        if (is_same(&locations->all.at[id], &location))
            return id;
    }
    const LocationId added = (LocationId)locations->all.count;
    hash_insert(&locations->index, hash, added);
    ARRAY_PUSH(&locations->all, location);
    return added;
}

bool locations_have_inlining(const Locations *locations)
{
    ARRAY_EACH (location, &locations->all) {
        if (location->inlined_into != NO_LOCATION)
            return true;
    }
    return false;
}
