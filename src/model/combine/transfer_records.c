/* A sum looks each record up, so that it does not grow with its files. A base is only added once,
 * and is appended: the two sides share nothing but their stacks and labels. */
#include "model/combine/transfer_records.h"

#include "base/cancel.h"

/* Two profiles of one program often list their stacks in the same order, so the one after the
 * latest is tried first. */
static StackId find_stack(const Stacks *stacks, StackId latest, Stack call)
{
    const StackId guess = latest + 1;
    return guess < stacks->all.count && stack_parent(stacks, guess) == call.parent &&
                   stack_function(stacks, guess) == call.function
               ? guess
               : stacks_find(stacks, call.parent, call.function);
}

/* Nothing is added after a base, so its new stacks get no links. The few that it may repeat are
 * remembered in `added`. */
static inline StackId append_stack(const Transfer *transfer, StackId stack, Stack call,
                                   IntMap *added)
{
    StackArray *all = &transfer->into->stacks.all;
    if (transfer->may_repeat && transfer->may_repeat[stack]) {
        StackId *known = intmap_slot(added, pair_key(call.parent, call.function));
        if (*known != NONE)
            return *known;
        *known = (StackId)all->count;
    }
    ARRAY_PUSH(all, call);
    return (StackId)all->count - 1;
}

static void move_stacks(Transfer *transfer)
{
    const StackArray from = transfer->from->stacks.all;
    Stacks *into = &transfer->into->stacks;
    StackId *stacks = transfer->stacks = NEW(StackId, from.count);
    IntMap added = {0};
    for (StackId stack = 1; stack < from.count && !cancel_requested(); stack++) {
        const Stack call = {stacks[from.at[stack].parent],
                            transfer_function(transfer, from.at[stack].function)};
        /* A parent without links was added just now, and has no callees but the base's. */
        StackId moved =
            call.parent < into->links.count ? find_stack(into, stacks[stack - 1], call) : NONE;
        if (moved == NONE)
            moved = transfer->as_base ? append_stack(transfer, stack, call, &added)
                                      : stacks_add(into, call.parent, call.function);
        stacks[stack] = moved;
    }
    intmap_free(&added);
}

static LabelSetId *move_labels(const Transfer *transfer)
{
    const Labels *from = &transfer->from->labels;
    LabelSetId *sets = NEW(LabelSetId, labels_set_count(from));
    for (LabelSetId set = 0; set < labels_set_count(from); set++) {
        for (size_t i = 0; i < labels_size(from, set); i++) {
            const Label label = labels_at(from, set, i);
            Label moved = {transfer_string(transfer, label.key), NONE};
            if (transfer->label_values)
                moved.value = intmap_get(transfer->label_values, pair_key(label.key, label.value));
            if (moved.value == NONE)
                moved.value = transfer_string(transfer, label.value);
            sets[set] = labels_with(&transfer->into->labels, sets[set], moved);
        }
    }
    return sets;
}

/* All but what it was inlined into. */
static Location move_location(const Transfer *transfer, Location location)
{
    const Place place = transfer_place(transfer, location_place(&location));
    location.function = place.function;
    location.file = place.file;
    location.line = place.line;
    location.binary = transfer_string(transfer, location.binary);
    return location;
}

static TraceId *sum_traces(const Transfer *transfer)
{
    const Locations *from = &transfer->from->locations;
    Locations *into = &transfer->into->locations;
    const size_t known_locations = into->all.count;
    LocationId *locations = NEW(LocationId, from->all.count);
    for (LocationId id = NO_LOCATION + 1; id < from->all.count; id++) {
        Location location = move_location(transfer, from->all.at[id]);
        location.inlined_into = locations[location.inlined_into];
        locations[id] = locations_intern(into, location);
    }
    TraceId *traces = NEW(TraceId, id_lists_count(&from->traces));
    IdArray moved = {0};
    for (TraceId trace = NO_TRACE + 1; trace < id_lists_count(&from->traces); trace++) {
        const IdSlice frames = id_lists_get(&from->traces, trace);
        ARRAY_RESERVE(&moved, frames.count);
        moved.count = frames.count;
        /* A trace through a new location is new, and need not be looked up. */
        bool is_new = false;
        for (size_t i = 0; i < frames.count; i++) {
            moved.at[i] = locations[frames.at[i]];
            is_new |= moved.at[i] >= known_locations;
        }
        traces[trace] = (is_new ? id_lists_add : id_lists_intern)(&into->traces, ids_slice(&moved));
        if (traces[trace] == into->stack_of_trace.count)
            ARRAY_PUSH(&into->stack_of_trace, transfer->stacks[from->stack_of_trace.at[trace]]);
    }
    ARRAY_FREE(&moved);
    free(locations);
    return traces;
}

static TraceId *append_traces(const Transfer *transfer)
{
    const Locations *from = &transfer->from->locations;
    Locations *into = &transfer->into->locations;
    into->base_offset = (LocationId)into->all.count - 1;
    for (LocationId id = NO_LOCATION + 1; id < from->all.count; id++) {
        Location location = move_location(transfer, from->all.at[id]);
        location.address = 0; /* It is one of another build. */
        if (location.inlined_into != NO_LOCATION)
            location.inlined_into += into->base_offset;
        locations_add(into, &location);
    }
    into->base_traces = id_lists_copy(&from->traces);
    TraceId *traces = NEW(TraceId, id_lists_count(&from->traces));
    for (TraceId trace = NO_TRACE + 1; trace < id_lists_count(&from->traces); trace++) {
        traces[trace] = (TraceId)into->stack_of_trace.count;
        ARRAY_PUSH(&into->stack_of_trace, transfer->stacks[from->stack_of_trace.at[trace]]);
    }
    return traces;
}

static Record moved_record(const Transfer *transfer, RecordId id)
{
    const Record record = transfer->from->records.at[id];
    return (Record){transfer->stacks[record.stack], transfer->label_sets[record.labels],
                    transfer->traces[record.trace]};
}

/* Records that have cost only in a base that `from` has of its own are left behind. */
static void sum_records(const Transfer *transfer, RecordId *records)
{
    const Profile *from = transfer->from;
    Profile *into = transfer->into;
    for (RecordId id = 0; id < from->records.count && !cancel_requested(); id++) {
        if (record_is_only_in_base(from, id))
            continue;
        records[id] = profile_record(into, moved_record(transfer, id));
        transfer_row(transfer, &into->weights.sides[SIDE_NEWER], records[id],
                     &from->weights.sides[SIDE_NEWER], id);
    }
}

/* The base's weights with its metrics in the order of the other side's. */
static Matrix base_weights(const Transfer *transfer)
{
    const Matrix *from = &transfer->from->weights.sides[SIDE_NEWER];
    const MetricId first = profile_base_column(transfer->into, 0);
    bool is_in_order = from->width == transfer->into->metric_count;
    for (MetricId metric = 0; metric < from->width; metric++)
        is_in_order &= transfer->columns[metric] == first + metric;
    if (is_in_order)
        return matrix_copy(from);
    Matrix ordered = {0};
    matrix_grow(&ordered, from->rows, transfer->into->metric_count);
    for (size_t row = 0; row < from->rows; row++) {
        for (MetricId metric = 0; metric < from->width; metric++) {
            if (transfer->columns[metric] != NONE)
                matrix_add(&ordered, row, transfer->columns[metric] - first,
                           matrix_get(from, row, metric));
        }
    }
    return ordered;
}

static void append_records(const Transfer *transfer, RecordId *records)
{
    for (RecordId id = 0; id < transfer->from->records.count && !cancel_requested(); id++)
        records[id] = profile_add_record(transfer->into, moved_record(transfer, id));
    transfer->into->weights.sides[SIDE_BASE] = base_weights(transfer);
}

RecordId *transfer_records(Transfer *transfer)
{
    move_stacks(transfer);
    transfer->label_sets = move_labels(transfer);
    transfer->traces = (transfer->as_base ? append_traces : sum_traces)(transfer);
    RecordId *records = ids_new(transfer->from->records.count);
    (transfer->as_base ? append_records : sum_records)(transfer, records);
    free(transfer->label_sets);
    free(transfer->traces);
    return records;
}
