#include "model/combine/transfer.h"

#include "base/cancel.h"
#include "model/combine/transfer_records.h"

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
        line.place = transfer_place(transfer, line.place);
        if (line.callee != NONE)
            line.callee = transfer_function(transfer, line.callee);
        transfer_row(transfer, &into->costs, line_costs_row(into, line), &from->costs, row);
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
            *texts[i] = transfer_string(transfer, *texts[i]);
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
        Edge edge = {.caller = transfer_function(transfer, from->edges.at[row].caller)};
        edge.callee = transfer_function(transfer, from->edges.at[row].callee);
        if (edge.caller == edge.callee)
            continue;
        uint32_t *known = edge_slot(transfer, edge);
        if (*known == NONE) {
            *known = (uint32_t)into->edges.count;
            ARRAY_PUSH(&into->edges, edge);
        }
        transfer_row(transfer, &into->edge_costs, *known, &from->edge_costs, row);
    }
    for (FunctionId function = 0; function < symbols_count(transfer->from->symbols); function++) {
        if (transfer->functions[function] != NONE)
            transfer_row(transfer, &into->totals, transfer->functions[function], &from->totals,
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
        transfer_complete_functions(transfer);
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
    RecordId *records = transfer_records(transfer);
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
