#include "model/combine/merge.h"

#include "model/combine/pair_labels.h"
#include "model/combine/transfer.h"
#include "model/metric_lookup.h"

struct Merger {
    Profile *into;
    Matcher *matcher;
    IntMap edge_rows;
    StringId sampled[METRIC_LIMIT]; /* For each metric, sampled_quantity() in its own file. */
};

/* A count of samples is named alike whatever was sampled. Empty for any other metric. */
static Text sampled_quantity(const Profile *profile, MetricId metric)
{
    const MetricId sampled = metric_sampled_by(profile, metric);
    return sampled != NONE ? metric_name(profile, sampled) : (Text){0};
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
    intmap_free(&merger->edge_rows);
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
        else if (wanted->variant && into->metrics[known].variant &&
                 strcmp(into->metrics[known].variant, wanted->variant) != 0)
            difference = text_of(wanted->variant);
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

/* A sum opens on what its first file does. But where files of one format each recorded another
 * event, time and cycles come before a count, and of two kinds of core the busier one does. */
static void reconsider_preference(Profile *sum, MetricId offered)
{
    const MetricId current = sum->preferred_metric;
    if (current == NONE || current == offered)
        return;
    const Metric *old = &sum->metrics[current];
    const Metric *new = &sum->metrics[offered];
    if (strcmp(old->format, new->format) != 0)
        return;
    if ((old->unit == UNIT_COUNT && (new->unit == UNIT_CYCLES || new->unit == UNIT_NANOSECONDS)) ||
        (old->unit == UNIT_CYCLES &&
         new->unit == UNIT_CYCLES &&profile_total(sum, offered) > profile_total(sum, current)))
        sum->preferred_metric = offered;
}

bool merger_add(Merger *merger, const Profile *from, Error *error)
{
    Profile *into = merger->into;
    Transfer transfer = {.into = into, .from = from, .edge_rows = &merger->edge_rows};
    if (into->has_base || (from->has_base && into->metric_count))
        return error_set(error, "a file with before and after counts cannot be merged with others");
    if (!into->metric_count) {
        into->format = from->format;
        into->title = symbols_string(into->symbols, symbols_text(from->symbols, from->title));
        into->preferred_metric = from->preferred_metric;
    }
    if (!add_metrics(merger, &transfer))
        return error_set(error, "the inputs have more metrics than the limit of %d", METRIC_LIMIT);
    if (!text_equals(symbols_text(into->symbols, into->title),
                     symbols_text(from->symbols, from->title)))
        into->title = EMPTY_STRING;
    /* Runs share their threads, and so their records. Their means have no order in time. */
    transfer.as_run = into->runs.all.count > 0;
    IntMap paired = transfer.as_run ? pair_labels(into, from) : (IntMap){0};
    transfer.label_values = transfer.as_run ? &paired : NULL;
    transfer_all(&transfer, merger->matcher);
    intmap_free(&paired);
    if (from->preferred_metric != NONE)
        reconsider_preference(into, transfer.columns[from->preferred_metric]);
    into->files_read += from->files_read;
    into->files_skipped += from->files_skipped;
    return true;
}

/* The base's own functions have no cost in a copy, but a later comparison would pair the base with
 * them, and not with their newer selves. The view's symbols must be its own. */
static void cut_off_base(Profile *view)
{
    const ProfileSize size = view->before_base;
    view->symbols->functions.count = size.functions;
    view->stacks.all.count = size.stacks;
    view->records.count = size.records;
    view->locations.all.count = size.locations;
    view->lines.lines.count = size.lines;
    view->graph.edges.count = size.edges;
}

Profile *profile_copy(const Profile *profile)
{
    Symbols symbols = *profile->symbols;
    Profile view = *profile;
    view.symbols = &symbols;
    if (profile->before_base.stacks)
        cut_off_base(&view);
    Profile *copy = profile_new();
    Merger *merger = merger_new(copy);
    merger_add(merger, &view, NULL);
    merger_free(merger);
    copy->has_unweighed_samples = profile->has_unweighed_samples;
    profile_weigh_samples(copy);
    return copy;
}
