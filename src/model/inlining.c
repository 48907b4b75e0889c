#include "model/inlining.h"

Inlining *inlining_find(const Locations *locations, size_t function_count)
{
    Inlining *inlining = NEW(Inlining, function_count);
    ARRAY_EACH (location, &locations->all) {
        if (location->inlined_into != NO_LOCATION)
            inlining[location->function] = INLINED_EVERYWHERE;
    }
    for (LocationId id = NO_LOCATION + 1; id < locations->all.count; id++) {
        const Location *location = &locations->all.at[id];
        if (location->inlined_into == NO_LOCATION)
            inlining[location->function] = MIN(inlining[location->function], INLINED_IN_PLACES);
    }
    return inlining;
}
