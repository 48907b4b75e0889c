#include "model/combine/transfer.h"

#include "base/cancel.h"
#include "model/combine/description.h"
#include "model/name.h"

static StringId move_string(const Transfer *transfer, StringId string)
{
    return symbols_string(transfer->into->symbols, symbols_text(transfer->from->symbols, string));
}

/* A library takes the name that it has in `into`, where one tool wrote its version and another
 * the version of its interface. */
static StringId move_module(const Transfer *transfer, StringId module)
{
    const Symbols *into = transfer->into->symbols;
    const Text name = profile_text(transfer->from, module);
    const Text library = without_library_version(name);
    StringId *moved = &transfer->modules[module];
    if (*moved == NONE)
        *moved = dict_find(&into->strings, name);
    for (FunctionId id = 0;
         *moved == NONE && library.length < name.length && id < symbols_count(into); id++) {
        const Text known = function_module(into, id);
        if (known.length > library.length && text_equals(without_library_version(known), library))
            *moved = into->functions.at[id].module;
    }
    return *moved != NONE ? *moved : (*moved = move_string(transfer, module));
}

static FunctionId add_function(const Transfer *transfer, FunctionId id)
{
    Function function = transfer->from->symbols->functions.at[id];
    function.name = move_string(transfer, function.name);
    function.minified_name = move_string(transfer, function.minified_name);
    function.module = move_module(transfer, function.module);
    function.file = move_string(transfer, function.file);
    /* After an edit, another anonymous function can stand on the line that this one had. */
    while (transfer->as_base && symbols_find(transfer->into->symbols, function) != NONE) {
        char *name =
            string_format("%.*s [base]", TEXT_ARGS(profile_text(transfer->into, function.name)));
        function.name = symbols_string(transfer->into->symbols, text_of(name));
        free(name);
    }
    return symbols_function(transfer->into->symbols, function);
}

static inline FunctionId move_function(const Transfer *transfer, FunctionId id)
{
    if (transfer->functions[id] == NONE)
        transfer->functions[id] = add_function(transfer, id);
    return transfer->functions[id];
}

static bool lacks_parameters(Text name)
{
    return name_without_parameters(name).length == name.length;
}

/* A row has all that any tool knows of its function, in whichever order the files come. That also
 * keeps a second overload, or a namesake in another file, from joining it later. */
static void complete_functions(const Transfer *transfer)
{
    Symbols *into = transfer->into->symbols;
    const Symbols *from = transfer->from->symbols;
    for (FunctionId id = 0; id < symbols_count(from); id++) {
        const FunctionId counterpart = transfer->functions[id];
        if (counterpart == NONE)
            continue;
        const Function *known = &from->functions.at[id];
        Function fuller = into->functions.at[counterpart];
        const bool is_first_mapped = known->minified_name && !fuller.minified_name;
        if (is_first_mapped || (!lacks_parameters(function_name(from, id)) &&
                                lacks_parameters(function_name(into, counterpart))))
            fuller.name = move_string(transfer, known->name);
        if (is_first_mapped)
            fuller.minified_name = move_string(transfer, known->minified_name);
        if (!fuller.module)
            fuller.module = move_module(transfer, known->module);
        if (!fuller.file)
            fuller.file = move_string(transfer, known->file);
        if (!fuller.is_placed && (known->is_placed || !fuller.line)) {
            fuller.line = known->line;
            fuller.column = known->column;
            fuller.is_placed = known->is_placed;
        }
        symbols_refine(into, counterpart, fuller);
    }
}

/* A line of its function's own file goes to the file that the function has in `into`, which may
 * lie in another build directory. */
static Place move_place(const Transfer *transfer, Place place)
{
    Place moved = {.function = move_function(transfer, place.function),
                   .line = place.line,
                   .stack = transfer->stacks[place.stack]};
    if (place.file != transfer->from->symbols->functions.at[place.function].file) {
        moved.file = move_string(transfer, place.file);
        return moved;
    }
    moved.file = transfer->into->symbols->functions.at[moved.function].file;
    if (transfer->shifts)
        moved.line = line_shifted(transfer->shifts[place.function], place.line);
    return moved;
}

static void move_row(const Transfer *transfer, Matrix *into, size_t into_row, const Matrix *from,
                     size_t from_row)
{
    const double *values = matrix_find_row(from, from_row);
    if (!values)
        return;
    /* The whole width at once, since each new column moves every row. */
    double *sums = matrix_row(into, into_row,
                              (size_t)transfer->into->metric_count * (transfer->as_base ? 2 : 1));
    for (MetricId metric = 0; metric < MIN(from->width, transfer->from->metric_count); metric++) {
        if (transfer->columns[metric] != NONE)
            sums[transfer->columns[metric]] += values[metric];
    }
}

/* Each of the next two returns what every id became, for the caller to free. */
static LabelSetId *move_labels(const Transfer *transfer)
{
    const Labels *from = &transfer->from->labels;
    LabelSetId *sets = NEW(LabelSetId, labels_set_count(from));
    for (LabelSetId set = 0; set < labels_set_count(from); set++) {
        for (size_t i = 0; i < labels_size(from, set); i++) {
            const Label label = labels_at(from, set, i);
            Label moved = {move_string(transfer, label.key), NONE};
            if (transfer->label_values)
                moved.value = intmap_get(transfer->label_values, pair_key(label.key, label.value));
            if (moved.value == NONE)
                moved.value = move_string(transfer, label.value);
            sets[set] = labels_with(&transfer->into->labels, sets[set], moved);
        }
    }
    return sets;
}

/* All but what it was inlined into. */
static Location move_location(const Transfer *transfer, Location location)
{
    const Place place = move_place(transfer, location_place(&location));
    location.function = place.function;
    location.file = place.file;
    location.line = place.line;
    location.binary = move_string(transfer, location.binary);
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
        move_row(transfer, &into->weights.sides[SIDE_NEWER], records[id],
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

/* A base's records stay its own, in their order, so none has to be looked up. */
static void append_records(const Transfer *transfer, RecordId *records)
{
    for (RecordId id = 0; id < transfer->from->records.count && !cancel_requested(); id++)
        records[id] = profile_add_record(transfer->into, moved_record(transfer, id));
    transfer->into->weights.sides[SIDE_BASE] = base_weights(transfer);
}

static RecordId *move_records(Transfer *transfer)
{
    transfer->label_sets = move_labels(transfer);
    transfer->traces = (transfer->as_base ? append_traces : sum_traces)(transfer);
    RecordId *records = ids_new(transfer->from->records.count);
    (transfer->as_base ? append_records : sum_records)(transfer, records);
    free(transfer->label_sets);
    free(transfer->traces);
    return records;
}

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
    if (transfer->from->may_repeat && transfer->from->may_repeat[stack]) {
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
                            move_function(transfer, from.at[stack].function)};
        StackId moved =
            call.parent < into->links.count ? find_stack(into, stacks[stack - 1], call) : NONE;
        if (moved == NONE)
            moved = transfer->as_base ? append_stack(transfer, stack, call, &added)
                                      : stacks_add(into, call.parent, call.function);
        stacks[stack] = moved;
    }
    intmap_free(&added);
}

static void move_samples(const Transfer *transfer, const RecordId *records)
{
    const double start = transfer->as_base ? profile_start(transfer->from) : 0;
    Samples *into = transfer->as_base ? &transfer->into->base_samples : &transfer->into->samples;
    SAMPLES_EACH (original, &transfer->from->samples) {
        Sample sample = *original;
        sample.record = records[sample.record];
        const MetricId counter =
            sample.counter != NO_COUNTER ? transfer->columns[sample.counter] : NONE;
        const MetricId metric = transfer->columns[sample.metric];
        if (sample.record == NONE || (metric == NONE && counter == NONE))
            continue;
        sample.start -= start;
        /* Where only its count is wanted, a sample adds nothing else to that column. */
        sample.amount = metric != NONE ? sample.amount : 0;
        sample.metric = (uint8_t)(metric != NONE ? metric : counter);
        sample.counter = counter != NONE ? (uint8_t)counter : NO_COUNTER;
        samples_add(into, &sample);
    }
}

static void move_heaps(const Transfer *transfer, const RecordId *records)
{
    ARRAY_EACH (original, &transfer->from->heaps) {
        if (original->live >= transfer->from->metric_count ||
            transfer->columns[original->live] == NONE || transfer->columns[original->peak] == NONE)
            continue;
        Series heap = series_copy(original);
        heap.live = transfer->columns[heap.live];
        heap.peak = transfer->columns[heap.peak];
        heap.has_samples &= !transfer->as_base;
        for (size_t i = 0; i < heap.records.count; i++) {
            const RecordId record = records[heap.records.at[i]];
            heap.records.at[i] = record != NONE ? record : 0;
            heap.changes.at[i] = record != NONE ? heap.changes.at[i] : 0;
        }
        ARRAY_PUSH(&transfer->into->heaps, heap);
    }
}

static void move_lines(const Transfer *transfer)
{
    const LineCosts *from = &transfer->from->lines;
    LineCosts *into = &transfer->into->lines;
    for (size_t row = 0; row < from->lines.count; row++) {
        CostedLine line = from->lines.at[row];
        line.place = move_place(transfer, line.place);
        if (line.callee != NONE)
            line.callee = move_function(transfer, line.callee);
        move_row(transfer, &into->costs, line_costs_row(into, line), &from->costs, row);
    }
}

static void forget_times(Profile *profile)
{
    samples_free(&profile->samples);
    ARRAY_EACH (heap, &profile->heaps)
        series_free(heap);
    ARRAY_FREE(&profile->heaps);
}

static void move_runs(const Transfer *transfer, const RecordId *records)
{
    ARRAY_EACH (run, &transfer->from->runs.all) {
        const bool is_wanted =
            run->column < transfer->from->metric_count && transfer->columns[run->column] != NONE;
        if (is_wanted && !cancel_requested())
            runs_add_moved(&transfer->into->runs, run, transfer->columns[run->column], records);
    }
}

static void move_recordings(const Transfer *transfer)
{
    ARRAY_EACH (original, &transfer->from->recordings) {
        Recording recording = *original;
        StringId *const texts[] = {&recording.file, &recording.command, &recording.host,
                                   &recording.profiler, &recording.unread_events};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *texts[i] = move_string(transfer, *texts[i]);
        recording.is_base = transfer->as_base;
        recording.metrics = 0;
        for (MetricId metric = 0; metric < transfer->from->metric_count; metric++) {
            if (original->metrics & metric_bit(metric) && transfer->columns[metric] != NONE)
                recording.metrics |=
                    metric_bit(transfer->columns[metric] % transfer->into->metric_count);
        }
        if (!original->is_base)
            ARRAY_PUSH(&transfer->into->recordings, recording);
    }
}

static uint32_t *edge_slot(const Transfer *transfer, Edge edge)
{
    return intmap_slot(transfer->edge_rows, pair_key(edge.caller, edge.callee));
}

static void move_graph(const Transfer *transfer)
{
    const CallGraph *from = &transfer->from->graph;
    CallGraph *into = &transfer->into->graph;
    if (from->edges.count && !transfer->edge_rows->entries.count) {
        for (uint32_t row = 0; row < into->edges.count; row++)
            *edge_slot(transfer, into->edges.at[row]) = row;
    }
    for (size_t row = 0; row < from->edges.count; row++) {
        Edge edge = {.caller = move_function(transfer, from->edges.at[row].caller)};
        edge.callee = move_function(transfer, from->edges.at[row].callee);
        if (edge.caller == edge.callee)
            continue;
        uint32_t *known = edge_slot(transfer, edge);
        if (*known == NONE) {
            *known = (uint32_t)into->edges.count;
            ARRAY_PUSH(&into->edges, edge);
        }
        move_row(transfer, &into->edge_costs, *known, &from->edge_costs, row);
    }
    for (FunctionId function = 0; function < symbols_count(transfer->from->symbols); function++) {
        if (transfer->functions[function] != NONE)
            move_row(transfer, &into->totals, transfer->functions[function], &from->totals,
                     function);
    }
}

void transfer_all(Transfer *transfer, Matcher *matcher)
{
    Profile *into = transfer->into;
    const Profile *from = transfer->from;
    matcher_set_other_tool(matcher, strcmp(from->format, into->format) != 0);
    transfer->functions = matcher_match(matcher, from->symbols);
    transfer->modules = ids_new(dict_count(&from->symbols->strings));
    transfer->shifts = transfer->as_base ? line_shifts_find(into, from, transfer->functions) : NULL;
    if (!transfer->as_base)
        complete_functions(transfer);
    for (FunctionId id = 0; id < symbols_count(from->symbols); id++) {
        if (from->symbols->functions.at[id].is_idle && transfer->functions[id] != NONE)
            into->symbols->functions.at[transfer->functions[id]].is_idle = true;
    }
    /* A graph's totals hold only while every part of the metric brings its own. */
    for (MetricId metric = 0; metric < from->metric_count; metric++) {
        if (transfer->columns[metric] != NONE)
            into->metrics[transfer->columns[metric] % into->metric_count].from_graph &=
                from->metrics[metric].from_graph;
    }
    move_stacks(transfer);
    RecordId *records = move_records(transfer);
    move_graph(transfer);
    move_lines(transfer);
    move_recordings(transfer);
    move_runs(transfer, records);
    if (transfer->as_run)
        forget_times(into);
    else
        move_heaps(transfer, records);
    if (!transfer->as_run)
        move_samples(transfer, records);
    free(transfer->stacks);
    free(transfer->shifts);
    free(transfer->modules);
    free(records);
    free(transfer->functions);
    into->estimated_tree |= from->estimated_tree;
    into->routine_warnings += from->routine_warnings;
    into->incomplete |= from->incomplete;
    ARRAY_EACH (identity, &from->files.texts)
        dict_intern(&into->files, *identity);
    ARRAY_EACH (warning, &from->warnings)
        profile_warn(into, "%s", *warning);
}
