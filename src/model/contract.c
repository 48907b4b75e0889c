#include "model/contract.h"

#include "base/intmap.h"

#include <assert.h>

static void assert_stacks(const Profile *profile)
{
    const Stacks *stacks = &profile->stacks;
    IntMap calls = {0};
    for (StackId stack = ROOT + 1; stack < stacks->all.count; stack++) {
        assert(stack_parent(stacks, stack) < stack);
        assert(stack_function(stacks, stack) < symbols_count(profile->symbols));
        StackId *twin = intmap_slot(
            &calls, pair_key(stack_parent(stacks, stack), stack_function(stacks, stack)));
        assert(*twin == NONE);
        *twin = stack;
    }
    intmap_free(&calls);
}

/* The functions of a trace are those of its stack. */
static void assert_trace(const Profile *profile, TraceId trace)
{
    const Locations *locations = &profile->locations;
    const TraceFrames frames = locations_trace(locations, trace);
    StackId stack = locations->stack_of_trace.at[trace];
    for (size_t i = 0; i < frames.stored.count; i++) {
        for (LocationId id = trace_frame(frames, i); id != NO_LOCATION;
             id = locations->all.at[id].inlined_into) {
            assert(stack != ROOT);
            assert(stack_function(&profile->stacks, stack) == locations->all.at[id].function);
            stack = stack_parent(&profile->stacks, stack);
        }
    }
    assert(stack == ROOT);
}

static void assert_record(const Profile *profile, RecordId id)
{
    const Record record = profile->records.at[id];
    assert(record.stack != ROOT && record.stack < profile->stacks.all.count);
    assert(record_label(profile, id, KEY_THREAD) != EMPTY_STRING);
    assert(record.trace == NO_TRACE ||
           profile->locations.stack_of_trace.at[record.trace] == record.stack);
    for (MetricId column = 0; column < profile_column_count(profile); column++)
        assert(weights_get(&profile->weights, id, column) >= 0);
}

void profile_assert_contract(const Profile *profile)
{
    assert(profile->metric_count <= METRIC_LIMIT);
    assert_stacks(profile);
    for (TraceId trace = NO_TRACE + 1; trace < profile->locations.stack_of_trace.count; trace++)
        assert_trace(profile, trace);
    for (RecordId record = 0; record < profile->records.count; record++)
        assert_record(profile, record);
    SAMPLES_EACH (sample, &profile->samples)
        assert(sample->record < profile->records.count && sample->metric < profile->metric_count);
    ARRAY_EACH (edge, &profile->graph.edges)
        assert(edge->caller != edge->callee);
}
