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
    id_lists_free(&locations->base_traces);
    ARRAY_FREE(&locations->stack_of_trace);
}

static bool is_same(const Location *a, const Location *b)
{
    return a->function == b->function && a->file == b->file && a->line == b->line &&
           a->inlined_into == b->inlined_into && a->binary == b->binary && a->address == b->address;
}

static uint32_t hash_location(const Location *location)
{
    const uint32_t place = hash_integer(pair_key(location->line, location->inlined_into));
    return hash_integer(pair_key(location->function, place) + location->address);
}

LocationId locations_add(Locations *locations, const Location *location)
{
    assert(location->inlined_into < locations->all.count);
    ARRAY_PUSH(&locations->all, *location);
    return (LocationId)locations->all.count - 1;
}

LocationId locations_intern(Locations *locations, Location location)
{
    for (LocationId id = locations->index.count + 1; id < locations->all.count; id++)
        hash_insert(&locations->index, hash_location(&locations->all.at[id]), id);
    const uint32_t hash = hash_location(&location);
    HashProbe probe = hash_probe(&locations->index, hash);
    for (LocationId id; (id = hash_next(&probe)) != NONE;) {
        if (is_same(&locations->all.at[id], &location))
            return id;
    }
    hash_insert(&locations->index, hash, (LocationId)locations->all.count);
    return locations_add(locations, &location);
}

bool locations_have_inlining(const Locations *locations)
{
    ARRAY_EACH (location, &locations->all) {
        if (location->inlined_into != NO_LOCATION)
            return true;
    }
    return false;
}
