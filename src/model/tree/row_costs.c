#include "model/tree/row_costs.h"

/* What a walk needs to know of a location and of those that it was inlined into. Most locations
 * have no row, and are passed with a look at this alone. */
typedef struct {
    FunctionId outermost; /* Of the frames that are left, or NONE. */
    bool has_row;
} Summary;

typedef struct {
    RowCosts *costs;
    const CallTree *tree;
    const FrameFilter *filter;
    const uint32_t *row_of_location;
    IdArray counted_for; /* By row: the latest record that its total includes. */
} Walk;

static Summary *summarise(const Walk *walk, const Locations *locations)
{
    Summary *summaries = NEW(Summary, locations->all.count);
    summaries[NO_LOCATION].outermost = NONE;
    for (LocationId id = NO_LOCATION + 1; id < locations->all.count; id++) {
        const Location *location = &locations->all.at[id];
        Summary *summary = &summaries[id];
        *summary = summaries[location->inlined_into];
        if (!frame_is_visible(walk->filter, location))
            continue;
        summary->has_row |= walk->row_of_location[id] != NONE;
        if (summary->outermost == NONE)
            summary->outermost = location->function;
    }
    return summaries;
}

static void charge(Walk *walk, RowCall call, RecordId record)
{
    RowCosts *costs = walk->costs;
    const Weights *weights = walk->tree->shape.weights;
    ARRAY_EXTEND(&walk->counted_for, (size_t)call.row + 1, ARRAY_FILL_NONE);
    if (walk->counted_for.at[call.row] != record)
        weights_add_to_row(&costs->totals, call.row, weights, record);
    walk->counted_for.at[call.row] = record;
    if (call.callee == NONE)
        weights_add_to_row(&costs->selves, call.row, weights, record);
    else
        weights_add_to_row(&costs->call_costs, row_costs_call(costs, call), weights, record);
}

static void charge_frames(Walk *walk, LocationId id, FunctionId callee, RecordId record)
{
    const Location *all = walk->tree->profile->locations.all.at;
    for (; id != NO_LOCATION; id = all[id].inlined_into) {
        if (!frame_is_visible(walk->filter, &all[id]))
            continue;
        if (walk->row_of_location[id] != NONE)
            charge(walk, (RowCall){walk->row_of_location[id], callee}, record);
        callee = all[id].function;
    }
}

void row_costs_add_traces(RowCosts *costs, const CallTree *tree, const FrameFilter *filter,
                          const uint32_t *row_of_location)
{
    const Profile *profile = tree->profile;
    Walk walk = {
        .costs = costs, .tree = tree, .filter = filter, .row_of_location = row_of_location};
    Summary *summaries = summarise(&walk, &profile->locations);
    for (RecordId record = 0; record < tree->shape.slots.record_count; record++) {
        if (!calltree_keeps(tree, record))
            continue;
        const TraceFrames trace =
            locations_trace(&profile->locations, profile->records.at[record].trace);
        FunctionId callee = NONE;
        for (size_t i = 0; i < trace.stored.count; i++) {
            const Summary summary = summaries[trace_frame(trace, i)];
            if (summary.has_row)
                charge_frames(&walk, trace_frame(trace, i), callee, record);
            callee = summary.outermost != NONE ? summary.outermost : callee;
        }
    }
    free(summaries);
    ARRAY_FREE(&walk.counted_for);
}

uint32_t row_costs_call(RowCosts *costs, RowCall call)
{
    uint32_t *index = intmap_slot(&costs->index_of_call, pair_key(call.row, call.callee));
    if (*index == NONE) {
        *index = (uint32_t)costs->calls.count;
        ARRAY_PUSH(&costs->calls, call);
    }
    return *index;
}

FunctionId row_costs_callee(const RowCosts *costs, uint32_t row, MetricId metric)
{
    FunctionId callee = NONE;
    double most = 0;
    for (size_t call = 0; call < costs->calls.count; call++) {
        if (costs->calls.at[call].row == row &&
            matrix_get(&costs->call_costs, call, metric) > most) {
            most = matrix_get(&costs->call_costs, call, metric);
            callee = costs->calls.at[call].callee;
        }
    }
    return callee;
}

void row_costs_free(RowCosts *costs)
{
    matrix_free(&costs->selves);
    matrix_free(&costs->totals);
    ARRAY_FREE(&costs->calls);
    intmap_free(&costs->index_of_call);
    matrix_free(&costs->call_costs);
    *costs = (RowCosts){0};
}
