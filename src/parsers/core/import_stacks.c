/* The part of import.h that builds stacks and traces. */
#include "parsers/core/import.h"

bool import_too_deep(Import *import)
{
    return input_fail(import->input, "a stack is deeper than the limit of %u frames", DEPTH_LIMIT);
}

StackId import_call(Import *import, StackId parent, FunctionId function)
{
    Stacks *stacks = &import->profile->stacks;
    const StackId known = stacks_find(stacks, parent, function);
    if (known != NONE)
        return known;
    if (stack_depth(stacks, parent) >= DEPTH_LIMIT)
        import_too_deep(import);
    else if (stacks->all.count > STACK_LIMIT)
        input_fail(import->input, "more call tree nodes than the limit of %u", STACK_LIMIT);
    else
        return stacks_add(stacks, parent, function);
    return parent;
}

StackId import_leaf_first(Import *import, StackId parent, const IdArray *functions)
{
    for (size_t i = functions->count; i--;)
        parent = import_call(import, parent, functions->at[i]);
    return parent;
}

LocationId import_location(Import *import, Location location)
{
    if (location.file == EMPTY_STRING)
        location.file = import_known_function(import, location.function).file;
    return locations_intern(&import->profile->locations, location);
}

FunctionId import_outer_function(const Import *import, LocationId id)
{
    const Location *all = import->profile->locations.all.at;
    while (all[id].inlined_into != NO_LOCATION)
        id = all[id].inlined_into;
    return all[id].function;
}

/* The stack beneath `parent` of a location's function, and of those that it was inlined into. */
static StackId call_location(Import *import, StackId parent, LocationId id)
{
    const Location *all = import->profile->locations.all.at;
    if (all[id].inlined_into == NO_LOCATION)
        return import_call(import, parent, all[id].function);
    import->inlined.count = 0;
    for (; all[id].inlined_into != NO_LOCATION; id = all[id].inlined_into)
        ARRAY_PUSH(&import->inlined, all[id].function);
    return import_leaf_first(import, import_call(import, parent, all[id].function),
                             &import->inlined);
}

/* For the trace that was just added. */
static TraceId build_stack_of_trace(Import *import, TraceId trace, IdSlice locations)
{
    Locations *known = &import->profile->locations;
    const IdSlice previous = id_lists_get(&known->traces, import->previous.trace);
    const size_t shared = ids_common_suffix(previous, locations);
    IdArray *stacks = &import->previous.stacks;
    stacks->count = shared + 1;
    for (size_t i = locations.count - shared; i--;) {
        const StackId stack = call_location(import, ARRAY_LAST(stacks), locations.at[i]);
        ARRAY_PUSH(stacks, stack);
    }
    ARRAY_PUSH(&known->stack_of_trace, ARRAY_LAST(stacks));
    return import->previous.trace = trace;
}

TraceId import_trace(Import *import, IdSlice locations)
{
    Locations *known = &import->profile->locations;
    const TraceId trace = id_lists_intern(&known->traces, locations);
    return trace < known->stack_of_trace.count ? trace
                                               : build_stack_of_trace(import, trace, locations);
}

TraceId import_new_trace(Import *import, IdSlice locations)
{
    if (!locations.count)
        return NO_TRACE;
    const TraceId trace = id_lists_add(&import->profile->locations.traces, locations);
    return build_stack_of_trace(import, trace, locations);
}
