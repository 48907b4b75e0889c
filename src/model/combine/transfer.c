#include "model/combine/transfer.h"

#include "model/name.h"

static StringId move_string(const Transfer *transfer, StringId string)
{
    return symbols_string(transfer->into->symbols, symbols_text(transfer->from->symbols, string));
}

static FunctionId move_function(const Transfer *transfer, FunctionId id)
{
    if (transfer->functions[id] == NONE) {
        Function function = transfer->from->symbols->functions.at[id];
        function.name = move_string(transfer, function.name);
        function.module = move_string(transfer, function.module);
        function.file = move_string(transfer, function.file);
        /* After an edit, another anonymous function can stand on the line that this one had. */
        if (transfer->as_base && symbols_find(transfer->into->symbols, function) != NONE) {
            char *name =
                string_format("%.*s [base]", TEXT_ARGS(function_name(transfer->from->symbols, id)));
            function.name = symbols_string(transfer->into->symbols, text_of(name));
            free(name);
        }
        transfer->functions[id] = symbols_function(transfer->into->symbols, function);
    }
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
        if (!lacks_parameters(function_name(from, id)) &&
            lacks_parameters(function_name(into, counterpart)))
            fuller.name = move_string(transfer, known->name);
        if (!fuller.module)
            fuller.module = move_string(transfer, known->module);
        if (!fuller.file)
            fuller.file = move_string(transfer, known->file);
        if (!fuller.line && !fuller.anonymous)
            fuller.line = known->line;
        symbols_refine(into, counterpart, fuller);
    }
}

static void move_row(const Transfer *transfer, Matrix *into, size_t into_row, const Matrix *from,
                     size_t from_row)
{
    for (MetricId metric = 0; metric < transfer->from->metric_count; metric++) {
        if (transfer->columns[metric] != NONE)
            matrix_add(into, into_row, transfer->columns[metric],
                       matrix_get(from, from_row, metric));
    }
}

static ThreadId *move_threads(const Transfer *transfer)
{
    const Profile *from = transfer->from;
    ThreadId *threads = ids_new(from->threads.count);
    for (ThreadId thread = 0; thread < from->threads.count; thread++) {
        if (from->threads.at[thread].in_base)
            continue;
        threads[thread] = profile_add_thread(transfer->into,
                                             move_string(transfer, from->threads.at[thread].name));
        transfer->into->threads.at[threads[thread]].in_base = transfer->as_base;
    }
    return threads;
}

/* Returns what each record became, for the caller to free. */
static RecordId *move_records(const Transfer *transfer)
{
    Profile *into = transfer->into;
    const Profile *from = transfer->from;
    StackId *stacks = NEW(StackId, from->stacks.all.count);
    for (StackId stack = 1; stack < from->stacks.all.count; stack++)
        stacks[stack] = stacks_call(&into->stacks, stacks[stack_parent(&from->stacks, stack)],
                                    move_function(transfer, stack_function(&from->stacks, stack)));
    ThreadId *threads = move_threads(transfer);
    RecordId *records = ids_new(from->records.count);
    for (RecordId id = 0; id < from->records.count; id++) {
        const Record record = from->records.at[id];
        if (threads[record.thread] == NONE)
            continue;
        records[id] = profile_record(into, stacks[record.stack], threads[record.thread]);
        move_row(transfer, &into->weights, records[id], &from->weights, id);
    }
    free(stacks);
    free(threads);
    return records;
}

static void move_samples(const Transfer *transfer, const RecordId *records)
{
    ARRAY_EACH (original, &transfer->from->samples) {
        Sample sample = *original;
        sample.record = records[sample.record];
        sample.metric = (uint8_t)transfer->columns[sample.metric];
        if (sample.counter != NO_COUNTER)
            sample.counter = (uint8_t)transfer->columns[sample.counter];
        ARRAY_PUSH(&transfer->into->samples, sample);
    }
}

static void move_lines(const Transfer *transfer)
{
    const LineCosts *lines = &transfer->from->lines;
    for (size_t row = 0; row < lines->places.count; row++) {
        Place place = lines->places.at[row];
        place.function = move_function(transfer, place.function);
        place.file = move_string(transfer, place.file);
        move_row(transfer, &transfer->into->lines.costs, profile_place(transfer->into, place),
                 &lines->costs, row);
    }
}

static void move_graph(const Transfer *transfer)
{
    const CallGraph *from = &transfer->from->graph;
    CallGraph *into = &transfer->into->graph;
    for (size_t row = 0; row < from->edges.count; row++) {
        Edge edge = {.caller = move_function(transfer, from->edges.at[row].caller)};
        edge.callee = move_function(transfer, from->edges.at[row].callee);
        if (edge.caller == edge.callee)
            continue;
        move_row(transfer, &into->edge_costs, into->edges.count, &from->edge_costs, row);
        ARRAY_PUSH(&into->edges, edge);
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
    if (!transfer->as_base)
        complete_functions(transfer);
    /* A graph's totals hold only while every part of the metric brings its own. */
    for (MetricId metric = 0; metric < from->metric_count; metric++) {
        if (transfer->columns[metric] != NONE)
            into->metrics[transfer->columns[metric] % into->metric_count].from_graph &=
                from->metrics[metric].from_graph;
    }
    RecordId *records = move_records(transfer);
    move_graph(transfer);
    /* A base's times and line numbers belong to another run and another source. */
    if (!transfer->as_base) {
        move_samples(transfer, records);
        move_lines(transfer);
    }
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

Text sampled_quantity(const Profile *profile, MetricId metric)
{
    if (profile->metric_count == 1 || !text_is(metric_name(profile, metric), "samples"))
        return (Text){0};
    return metric_name(profile, metric == 0 ? 1 : 0);
}
