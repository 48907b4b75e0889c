#include "model/snapshot.h"

/* A branch borrows its texts, which a load that fails would take with it. */
static Symbols *copy_symbols(const Symbols *symbols)
{
    Symbols *copy = symbols_branch(symbols);
    dict_free(&copy->strings);
    ARRAY_EACH (text, &symbols->strings.texts)
        dict_intern(&copy->strings, *text);
    return copy;
}

Profile *profile_snapshot(const Profile *profile)
{
    Profile *copy = NEW(Profile, 1);
    *copy = (Profile){
        .format = profile->format,
        .title = profile->title,
        .estimated_tree = profile->estimated_tree,
        .incomplete = profile->incomplete,
        .has_base = profile->has_base,
        .files_read = profile->files_read,
        .files_skipped = profile->files_skipped,
        .routine_warnings = profile->routine_warnings,
        .metric_count = profile->metric_count,
        .lost_metric = profile->lost_metric,
        .preferred_metric = profile->preferred_metric,
        .symbols = copy_symbols(profile->symbols),
        .stacks.index = hash_copy(&profile->stacks.index),
        .labels.sets = id_lists_copy(&profile->labels.sets),
        .weights = weights_copy(&profile->weights),
        .locations.traces = id_lists_copy(&profile->locations.traces),
        .lines.costs = matrix_copy(&profile->lines.costs),
        .graph.edge_costs = matrix_copy(&profile->graph.edge_costs),
        .graph.totals = matrix_copy(&profile->graph.totals),
    };
    memcpy(copy->metrics, profile->metrics, sizeof copy->metrics);
    ARRAY_EACH (warning, &profile->warnings)
        ARRAY_PUSH(&copy->warnings, string_copy(*warning));
    ARRAY_COPY(&copy->recordings, &profile->recordings);
    ARRAY_COPY(&copy->stacks.all, &profile->stacks.all);
    ARRAY_COPY(&copy->stacks.links, &profile->stacks.links);
    ARRAY_COPY(&copy->records, &profile->records);
    copy->samples = samples_copy(&profile->samples);
    copy->has_unweighed_samples = profile->has_unweighed_samples;
    profile_weigh_samples(copy);
    ARRAY_EACH (heap, &profile->heaps) {
        ARRAY_PUSH(&copy->heaps, series_copy(heap));
        if (heap->is_loading)
            series_weigh_all(heap, copy->records.count, &copy->weights);
    }
    ARRAY_COPY(&copy->locations.all, &profile->locations.all);
    ARRAY_COPY(&copy->locations.stack_of_trace, &profile->locations.stack_of_trace);
    ARRAY_COPY(&copy->lines.lines, &profile->lines.lines);
    ARRAY_COPY(&copy->graph.edges, &profile->graph.edges);
    return copy;
}
