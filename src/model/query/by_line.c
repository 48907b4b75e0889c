#include "model/query/by_line.h"

#include "base/intmap.h"
#include "base/number.h"

/* One line's part of the self cost of a function or a stack. */
typedef struct {
    FunctionId row;
    PartId part;
    uint32_t next; /* Another share of the same cost, or NONE. */
} Share;

typedef struct {
    const Profile *profile;
    Slots *slots;
    Symbols *rows;
    bool merges_inlined;
    Stacks stacks;

    FunctionId *frame_of_location;
    IdArray inlined;
    TraceFrames previous;
    IdArray previous_stacks; /* Of its frames, from ROOT inwards. */

    /* For the records without a trace. */
    IntMap heaviest_call; /* A stated line, by caller and callee. */
    IntMap first_share;   /* By function and stack, as in a Place. */
    ARRAY(Share) shares;
    StackId *callers_of; /* By stack: what its callers became. NULL until it is needed. */
} Restack;

Function line_row(const Symbols *symbols, Place place)
{
    Function row = symbols->functions.at[place.function];
    row.origin = place.function;
    row.file = place.line ? place.file : row.file;
    row.line = place.line;
    row.is_placed = row.is_line = true;
    return row;
}

static FunctionId frame_at(const Restack *restack, Place place)
{
    return restack->rows ? symbols_function(restack->rows, line_row(restack->rows, place))
                         : place.function;
}

static FunctionId frame_without_line(const Restack *restack, FunctionId function)
{
    return frame_at(restack, (Place){.function = function});
}

static void name_locations(Restack *restack)
{
    const Locations *locations = &restack->profile->locations;
    restack->frame_of_location = NEW(FunctionId, locations->all.count);
    for (LocationId id = NO_LOCATION + 1; id < locations->all.count; id++)
        restack->frame_of_location[id] = frame_at(restack, location_place(&locations->all.at[id]));
}

static StackId call_location(Restack *restack, StackId parent, LocationId id)
{
    const Location *all = restack->profile->locations.all.at;
    for (; all[id].inlined_into != NO_LOCATION; id = all[id].inlined_into) {
        if (!restack->merges_inlined)
            ARRAY_PUSH(&restack->inlined, id);
    }
    parent = stacks_call(&restack->stacks, parent, restack->frame_of_location[id]);
    while (restack->inlined.count)
        parent = stacks_call(&restack->stacks, parent,
                             restack->frame_of_location[ARRAY_POP(&restack->inlined)]);
    return parent;
}

static StackId follow_trace(Restack *restack, TraceId trace)
{
    const TraceFrames frames = locations_trace(&restack->profile->locations, trace);
    const TraceFrames previous = restack->previous;
    const size_t shared =
        frames.offset == previous.offset ? ids_common_suffix(frames.stored, previous.stored) : 0;
    IdArray *stacks = &restack->previous_stacks;
    stacks->count = shared + 1;
    for (size_t i = frames.stored.count - shared; i--;) {
        const StackId stack = call_location(restack, ARRAY_LAST(stacks), trace_frame(frames, i));
        ARRAY_PUSH(stacks, stack);
    }
    restack->previous = frames;
    return ARRAY_LAST(stacks);
}

static void note_call(Restack *restack, uint32_t stated, MetricId metric)
{
    const LineCosts *lines = &restack->profile->lines;
    const CostedLine line = lines->lines.at[stated];
    uint32_t *best =
        intmap_slot(&restack->heaviest_call, pair_key(line.place.function, line.callee));
    if (*best == NONE ||
        matrix_get(&lines->costs, stated, metric) > matrix_get(&lines->costs, *best, metric))
        *best = stated;
}

/* Adds a line's share. Its factors hold the line's costs until scale_shares() makes them fractions.
 */
static void add_share(Restack *restack, uint32_t stated)
{
    const LineCosts *lines = &restack->profile->lines;
    const Place place = lines->lines.at[stated].place;
    const PartId part = slots_add_part(restack->slots);
    matrix_add_row(&restack->slots->factors, part, &lines->costs, stated);
    uint32_t *first = intmap_slot(&restack->first_share, pair_key(place.function, place.stack));
    ARRAY_PUSH(&restack->shares, (Share){frame_at(restack, place), part, *first});
    *first = (uint32_t)restack->shares.count - 1;
}

static uint32_t first_share_of(const Restack *restack, StackId stack)
{
    const FunctionId function = stack_function(&restack->profile->stacks, stack);
    const uint32_t own = intmap_get(&restack->first_share, pair_key(function, stack));
    return own != NONE ? own : intmap_get(&restack->first_share, pair_key(function, ROOT));
}

/* Divides one cost's shares by its whole, and ends them with one for what no line accounts for. */
static void scale_shares(Restack *restack, uint32_t first, const double *whole, FunctionId function)
{
    const double rounding = 1e-9;
    Slots *slots = restack->slots;
    const PartId rest = slots_add_part(slots);
    Matrix *factors = &slots->factors;
    Share *shares = restack->shares.at;
    for (MetricId column = 0; column < factors->width; column++) {
        double stated = 0;
        for (uint32_t i = first; i != NONE; i = shares[i].next)
            stated += matrix_get(factors, shares[i].part, column);
        const double divisor = stated >= whole[column] * (1 - rounding) ? stated : whole[column];
        for (uint32_t i = first; i != NONE; i = shares[i].next) {
            double *factor = &matrix_row(factors, shares[i].part, 0)[column];
            *factor = share_of(*factor, divisor);
        }
        /* A count of calls is on no line, and is not worth a row of its own. */
        const bool is_count = is_own_count(column_metric(restack->profile, column));
        matrix_add(factors, is_count ? shares[first].part : rest, column,
                   1 - share_of(stated, divisor));
    }
    const Share last = {frame_without_line(restack, function), rest, shares[first].next};
    shares[first].next = (uint32_t)restack->shares.count;
    ARRAY_PUSH(&restack->shares, last);
}

static void divide_stated_lines(Restack *restack)
{
    const Profile *profile = restack->profile;
    const MetricId metric = profile_default_metric(profile);
    for (uint32_t stated = 0; stated < profile->lines.lines.count; stated++) {
        if (profile->lines.lines.at[stated].callee != NONE)
            note_call(restack, stated, metric);
        else
            add_share(restack, stated);
    }
    const size_t count = restack->shares.count;
    Matrix wholes = {0};
    matrix_grow(&wholes, count, profile_column_count(profile));
    FunctionId *function_of_first = ids_new(count);
    for (RecordId id = 0; count && id < profile->records.count; id++) {
        const Record record = profile->records.at[id];
        const uint32_t first = record.trace ? NONE : first_share_of(restack, record.stack);
        if (first != NONE) {
            weights_add_to_row(&wholes, first, &profile->weights, id);
            function_of_first[first] = stack_function(&profile->stacks, record.stack);
        }
    }
    for (uint32_t first = 0; first < count; first++) {
        if (function_of_first[first] != NONE)
            scale_shares(restack, first, matrix_find_row(&wholes, first), function_of_first[first]);
    }
    free(function_of_first);
    matrix_free(&wholes);
}

static void restack_callers(Restack *restack)
{
    const Profile *profile = restack->profile;
    const Stacks *from = &profile->stacks;
    StackId *callers_of = restack->callers_of = NEW(StackId, from->all.count);
    for (StackId stack = ROOT + 1; stack < from->all.count; stack++) {
        const StackId parent = stack_parent(from, stack);
        if (parent == ROOT)
            continue;
        const FunctionId caller = stack_function(from, parent);
        const uint32_t call =
            intmap_get(&restack->heaviest_call, pair_key(caller, stack_function(from, stack)));
        const FunctionId frame = call != NONE
                                     ? frame_at(restack, profile->lines.lines.at[call].place)
                                     : frame_without_line(restack, caller);
        callers_of[stack] = stacks_call(&restack->stacks, callers_of[parent], frame);
    }
}

static bool takes_anything(const Restack *restack, PartId part, RecordId record)
{
    const Matrix *factors = &restack->slots->factors;
    for (MetricId column = 0; column < factors->width; column++) {
        if (matrix_get(factors, part, column) > 0 &&
            weights_get(&restack->profile->weights, record, column) > 0)
            return true;
    }
    return false;
}

static void move_untraced(Restack *restack, RecordId record)
{
    if (!restack->callers_of)
        restack_callers(restack);
    Slots *slots = restack->slots;
    const StackId stack = slots->places.at[record];
    const StackId callers = restack->callers_of[stack];
    slots->places.at[record] = NONE;
    for (uint32_t i = first_share_of(restack, stack); i != NONE; i = restack->shares.at[i].next) {
        const Share share = restack->shares.at[i];
        if (!takes_anything(restack, share.part, record))
            continue;
        const StackId place = stacks_call(&restack->stacks, callers, share.row);
        if (slots->places.at[record] != NONE) {
            slots_add(slots, record, share.part, place);
        } else {
            slots->places.at[record] = place;
            slots_set_part(slots, record, share.part);
        }
    }
    if (slots->places.at[record] == NONE)
        slots->places.at[record] = stacks_call(
            &restack->stacks, callers,
            frame_without_line(restack, stack_function(&restack->profile->stacks, stack)));
}

Stacks restack_by_location(const Profile *profile, Slots *slots, Symbols *rows, bool merges_inlined)
{
    Restack restack = {
        .profile = profile,
        .slots = slots,
        .rows = rows,
        .merges_inlined = merges_inlined,
        .previous = locations_trace(&profile->locations, NO_TRACE),
    };
    stacks_init(&restack.stacks);
    ARRAY_PUSH(&restack.previous_stacks, ROOT);
    if (rows)
        divide_stated_lines(&restack);
    name_locations(&restack);
    for (RecordId record = 0; record < slots->record_count; record++) {
        if (slots->places.at[record] == NONE)
            continue;
        if (profile->records.at[record].trace != NO_TRACE)
            slots->places.at[record] = follow_trace(&restack, profile->records.at[record].trace);
        else
            move_untraced(&restack, record);
    }
    free(restack.frame_of_location);
    ARRAY_FREE(&restack.inlined);
    ARRAY_FREE(&restack.previous_stacks);
    intmap_free(&restack.heaviest_call);
    intmap_free(&restack.first_share);
    ARRAY_FREE(&restack.shares);
    free(restack.callers_of);
    return restack.stacks;
}
