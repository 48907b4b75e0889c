/* Where within its functions a stack stood. Trees are by function, so these lie beside the stacks,
 * and a format that has neither lines nor addresses has none. */
#ifndef MODEL_LOCATIONS_H
#define MODEL_LOCATIONS_H

#include "base/id_lists.h"
#include "model/line_costs.h"

typedef uint32_t LocationId;
/* A list of locations, one for each frame that the machine had, leaf first. With their inlined
 * calls spelled out, their functions are exactly those of the trace's stack. */
typedef uint32_t TraceId;

/* Both ids are 0 for nothing, so that a zeroed struct refers to none. */
enum { NO_LOCATION = 0, NO_TRACE = 0 };

typedef struct {
    FunctionId function;
    StringId file;           /* That holds the line, which need not be the function's own file. */
    uint32_t line;           /* 0 when unknown. */
    LocationId inlined_into; /* The call that the compiler replaced with this code. */
    StringId binary;         /* Its path; empty when unknown. */
    uint64_t address;        /* As in the binary's own symbol table; 0 when unknown. */
} Location;

typedef struct {
    ARRAY(Location) all;
    HashIndex index; /* Of as many of the first locations as it counts. */
    IdLists traces;
    IdArray stack_of_trace;

    /* In a comparison, the base's locations and traces follow the profile's own, each without the
     * one that stands for nothing. The traces are not rewritten, so they can be shared. */
    IdLists base_traces;
    LocationId base_offset;
} Locations;

typedef struct {
    IdSlice stored;
    LocationId offset; /* To be added to each of those. */
} TraceFrames;

void locations_init(Locations *locations);
void locations_free(Locations *locations);

/* Finds or adds. */
LocationId locations_intern(Locations *locations, Location location);
/* Adds it even when it is there already, and spares the hashing until one is next interned. */
LocationId locations_add(Locations *locations, const Location *location);

bool locations_have_inlining(const Locations *locations);

static inline Place location_place(const Location *location)
{
    return (Place){location->function, location->file, location->line, ROOT};
}

static inline bool locations_have_traces(const Locations *locations)
{
    return locations->stack_of_trace.count > NO_TRACE + 1;
}

/* Valid until a trace is added. */
static inline TraceFrames locations_trace(const Locations *locations, TraceId id)
{
    const TraceId last_own = id_lists_count(&locations->traces) - 1;
    return id <= last_own ? (TraceFrames){id_lists_get(&locations->traces, id), 0}
                          : (TraceFrames){id_lists_get(&locations->base_traces, id - last_own),
                                          locations->base_offset};
}

static inline LocationId trace_frame(TraceFrames trace, size_t index)
{
    return trace.stored.at[index] + trace.offset;
}

#endif
