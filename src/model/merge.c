#include "model/merge.h"

#include "model/match.h"
#include "model/name.h"

struct Merger {
    Profile *into;
    Matcher *matcher;
    StringId sampled[METRIC_LIMIT]; /* For each metric, sampled_quantity() in its own file. */
};

/* How the ids of one profile translate into another's. */
typedef struct {
    Profile *into;
    const Profile *from;
    MetricId columns[METRIC_LIMIT]; /* NONE for a metric that is left behind. */
    FunctionId *functions;
    bool as_base;
} Transfer;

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

static void move_row(const Transfer *transfer, Ledger *into, size_t into_row, const Ledger *from,
                     size_t from_row)
{
    for (MetricId metric = 0; metric < transfer->from->metric_count; metric++) {
        if (transfer->columns[metric] != NONE)
            ledger_add(into, into_row, transfer->columns[metric],
                       ledger_get(from, from_row, metric));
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

static void move_all(Transfer *transfer, Matcher *matcher)
{
    Profile *into = transfer->into;
    const Profile *from = transfer->from;
    matcher_set_other_tool(matcher, strcmp(from->format, into->format) != 0);
    transfer->functions = matcher_match(matcher, from->symbols);
    if (!transfer->as_base)
        complete_functions(transfer);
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
    into->incomplete |= from->incomplete;
    ARRAY_EACH (identity, &from->files.texts)
        dict_intern(&into->files, *identity);
    ARRAY_EACH (warning, &from->warnings)
        profile_warn(into, "%s", *warning);
}

/* A count of samples is named alike whatever was sampled, which only the metric beside it tells.
 * Empty for any other metric. */
static Text sampled_quantity(const Profile *profile, MetricId metric)
{
    if (profile->metric_count == 1 || !text_is(metric_name(profile, metric), "samples"))
        return (Text){0};
    return metric_name(profile, metric == 0 ? 1 : 0);
}

Merger *merger_new(Profile *into)
{
    Merger *merger = NEW(Merger, 1);
    merger->into = into;
    merger->matcher = matcher_new(into->symbols, MATCH_PARTS);
    for (MetricId metric = 0; metric < into->metric_count; metric++)
        merger->sampled[metric] = symbols_string(into->symbols, sampled_quantity(into, metric));
    return merger;
}

void merger_free(Merger *merger)
{
    matcher_free(merger->matcher);
    free(merger);
}

/* The metric of the sum that measures the same as `metric` of `from`; else NONE, with a name that
 * is free in `name`. */
static MetricId find_same_metric(const Merger *merger, const Profile *from, MetricId metric,
                                 Buffer *name)
{
    const Profile *into = merger->into;
    const Metric *wanted = &from->metrics[metric];
    const Text sampled = sampled_quantity(from, metric);
    buffer_set(name, metric_name(from, metric));
    for (MetricId known; (known = profile_find_metric(into, buffer_text(name))) != NONE;) {
        Text difference;
        if (strcmp(into->metrics[known].format, wanted->format) != 0)
            difference = text_of(wanted->format);
        else if (into->metrics[known].unit != wanted->unit)
            difference = text_of(unit_name(wanted->unit));
        else if (!text_equals(symbols_text(into->symbols, merger->sampled[known]), sampled))
            difference = sampled.length ? sampled : text_of(wanted->format);
        else
            return known;
        buffer_format(name, ":%.*s", TEXT_ARGS(difference));
    }
    return NONE;
}

static bool add_metrics(Merger *merger, Transfer *transfer)
{
    Profile *into = transfer->into;
    const uint32_t count_before = into->metric_count;
    Buffer name = {0};
    bool fits = true;
    for (MetricId metric = 0; fits && metric < transfer->from->metric_count; metric++) {
        MetricId *column = &transfer->columns[metric];
        *column = find_same_metric(merger, transfer->from, metric, &name);
        if (*column == NONE && (fits = into->metric_count < METRIC_LIMIT)) {
            *column = into->metric_count++;
            into->metrics[*column] = transfer->from->metrics[metric];
            into->metrics[*column].name = symbols_string(into->symbols, buffer_text(&name));
            merger->sampled[*column] =
                symbols_string(into->symbols, sampled_quantity(transfer->from, metric));
        }
    }
    ARRAY_FREE(&name);
    if (!fits)
        into->metric_count = count_before;
    return fits;
}

bool merger_add(Merger *merger, const Profile *from, Error *error)
{
    Profile *into = merger->into;
    Transfer transfer = {.into = into, .from = from};
    if (into->compared || (from->compared && into->metric_count))
        return error_set(error, "a file with before and after counts cannot be merged with others");
    if (!into->metric_count) {
        into->format = from->format;
        into->title = move_string(&transfer, from->title);
        into->preferred_metric = from->preferred_metric;
    }
    if (!add_metrics(merger, &transfer))
        return error_set(error, "the inputs have more metrics than the limit of %d", METRIC_LIMIT);
    if (!text_equals(symbols_text(into->symbols, into->title),
                     symbols_text(from->symbols, from->title)))
        into->title = EMPTY_STRING;
    move_all(&transfer, merger->matcher);
    into->files_read += from->files_read;
    into->files_skipped += from->files_skipped;
    return true;
}

Profile *profile_copy(const Profile *profile)
{
    Profile *copy = profile_new();
    Merger *merger = merger_new(copy);
    merger_add(merger, profile, NULL);
    merger_free(merger);
    return copy;
}

/* Two formats may name one quantity differently, so only within a format does a name tell. */
static bool is_comparable(const Profile *profile, MetricId metric, const Profile *base,
                          MetricId base_metric)
{
    const Metric *new = &profile->metrics[metric];
    const Metric *old = &base->metrics[base_metric];
    const Text sampled = sampled_quantity(base, base_metric);
    return new->unit == old->unit &&
           (strcmp(new->format, old->format) != 0 || !sampled.length ||
            profile->metric_count == 1 || profile_find_metric(profile, sampled) != NONE);
}

bool profile_compare(Profile *profile, const Profile *base, Error *error)
{
    if (profile->compared)
        return error_set(error,
                         "the input has before and after counts of its own, so it takes no base");
    Transfer transfer = {.into = profile, .from = base, .as_base = true};
    bool is_shared[METRIC_LIMIT] = {false};
    MetricId first_shared = NONE;
    for (MetricId metric = 0; metric < base->metric_count; metric++) {
        const MetricId same = profile_find_metric(profile, metric_name(base, metric));
        transfer.columns[metric] = NONE;
        if (same != NONE && is_comparable(profile, same, base, metric)) {
            transfer.columns[metric] = profile_base_column(profile, same);
            profile->metrics[same].from_graph &= base->metrics[metric].from_graph;
            is_shared[same] = true;
            first_shared = MIN(first_shared, same);
        }
    }
    if (first_shared == NONE)
        return error_set(error, "the base (%s) has no metric in common with the profile (%s)",
                         base->format, profile->format);
    if (!is_shared[profile_default_metric(profile)])
        profile->preferred_metric = first_shared;
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (!is_shared[metric])
            profile_warn(profile, "the base has no metric '%.*s', so all of it shows as new",
                         TEXT_ARGS(metric_name(profile, metric)));
    }
    Matcher *matcher = matcher_new(profile->symbols, MATCH_VERSIONS);
    move_all(&transfer, matcher);
    matcher_free(matcher);
    profile->compared = true;
    return true;
}
