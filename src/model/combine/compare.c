#include "model/combine/compare.h"

#include "model/combine/ambiguous.h"
#include "model/combine/merge.h"
#include "model/combine/pair_labels.h"
#include "model/combine/transfer.h"
#include "model/metric_lookup.h"

/* Totals of one quantity are taken to lie within this factor of each other. Those of two units,
 * such as samples and nanoseconds, mostly differ by a thousand times or more. */
enum { ALIKE_FACTOR = 20, UNLIKE_FACTOR = 100 };

/* Folded stacks have a count and nothing else, and it may be of samples, nanoseconds or bytes. */
static bool is_bare_count(const Profile *profile)
{
    return profile->metric_count == 1 && profile->metrics[0].kind == METRIC_SAMPLES;
}

static bool is_within(double a, double b, double factor)
{
    return a <= b * factor && b <= a * factor;
}

/* The metric that another profile's bare count is, going by its size; NONE unless that is clear. */
static MetricId metric_of_size(const Profile *profile, double total)
{
    MetricId found = NONE;
    size_t count = 0;
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (!is_within(profile_total(profile, metric), total, ALIKE_FACTOR))
            continue;
        if (profile->metrics[metric].kind == METRIC_SAMPLES)
            return metric;
        found = metric;
        count++;
    }
    return count == 1 ? found : NONE;
}

static bool pair_bare_count(Transfer *transfer, Error *error)
{
    Profile *profile = transfer->into;
    const Profile *base = transfer->from;
    const Profile *bare = is_bare_count(base) ? base : profile;
    const Profile *other = bare == base ? profile : base;
    const MetricId metric = metric_of_size(other, profile_total(bare, 0));
    if (metric == NONE)
        return error_set(error,
                         "the %s input does not say what unit it counts in, and its total fits no "
                         "one metric of the %s input; give both in the same format",
                         bare->format, other->format);
    if (other->metrics[metric].kind != METRIC_SAMPLES)
        profile_warn(profile, "the %s input names no unit; by its size, it is taken as '%.*s'",
                     bare->format, TEXT_ARGS(metric_name(other, metric)));
    if (bare == base) {
        transfer->columns[0] = profile_base_column(profile, metric);
    } else {
        transfer->columns[metric] = profile_base_column(profile, 0);
        profile->metrics[0].name = symbols_string(profile->symbols, metric_name(base, metric));
        profile->metrics[0].unit = base->metrics[metric].unit;
        profile->metrics[0].kind = base->metrics[metric].kind;
    }
    return true;
}

/* Two formats may name one quantity differently, so only within a format does a name tell what was
 * sampled. */
static bool is_comparable(const Profile *profile, MetricId metric, const Profile *base,
                          MetricId base_metric)
{
    const Metric *new = &profile->metrics[metric];
    const Metric *old = &base->metrics[base_metric];
    if (new->unit != old->unit ||
        (new->variant && old->variant &&strcmp(new->variant, old->variant) != 0))
        return false;
    const MetricId sampled = metric_sampled_by(base, base_metric);
    return strcmp(new->format, old->format) != 0 || sampled == NONE || profile->metric_count == 1 ||
           metric_lookup(profile, metric_name(base, sampled)) != NONE;
}

static void pair_by_name(Transfer *transfer)
{
    const Profile *profile = transfer->into;
    const Profile *base = transfer->from;
    for (MetricId metric = 0; metric < base->metric_count; metric++) {
        const MetricId same = metric_lookup(profile, metric_name(base, metric));
        if (same != NONE && metric_lookup(base, metric_name(profile, same)) == metric &&
            is_comparable(profile, same, base, metric))
            transfer->columns[metric] = profile_base_column(profile, same);
    }
}

/* Chooses the metric to open on, and notes those that only one side has. */
static bool settle_metrics(const Transfer *transfer, Error *error)
{
    Profile *profile = transfer->into;
    const Profile *base = transfer->from;
    uint64_t shared = 0;
    MetricId first_shared = NONE;
    for (MetricId metric = 0; metric < base->metric_count; metric++) {
        if (transfer->columns[metric] == NONE)
            continue;
        const MetricId same = transfer->columns[metric] - profile->metric_count;
        shared |= metric_bit(same);
        first_shared = MIN(first_shared, same);
    }
    if (!shared)
        return error_set(error, "the base (%s) has no metric in common with the profile (%s)",
                         base->format, profile->format);
    const MetricId base_default = profile_default_metric(base);
    const MetricId counterpart = transfer->columns[base_default];
    if (!(shared & metric_bit(profile_default_metric(profile))))
        profile->preferred_metric =
            counterpart != NONE ? counterpart - profile->metric_count : first_shared;
    if (counterpart == NONE && strcmp(base->format, profile->format) == 0)
        profile->lost_metric = symbols_string(profile->symbols, metric_name(base, base_default));
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        profile->metrics[metric].is_unpaired = !(shared & metric_bit(metric));
        if (profile->metrics[metric].is_unpaired)
            profile_warn(profile, "the base has no metric '%.*s' to compare with",
                         TEXT_ARGS(metric_name(profile, metric)));
    }
    return true;
}

static void stop_growing(Profile *profile)
{
    stacks_unlink(&profile->stacks);
    ARRAY_FREE(&profile->record_of_trace);
    hash_free(&profile->record_index);
}

static bool add_base(Profile *profile, const Profile *base, const bool *may_repeat, Error *error)
{
    Transfer transfer = {.into = profile, .from = base, .as_base = true, .may_repeat = may_repeat};
    memset(transfer.columns, ARRAY_FILL_NONE, sizeof transfer.columns);
    if (is_bare_count(profile) == is_bare_count(base) || strcmp(profile->format, base->format) == 0)
        pair_by_name(&transfer);
    else if (!pair_bare_count(&transfer, error))
        return false;
    if (!settle_metrics(&transfer, error))
        return false;
    profile->before_base = profile_size(profile);
    Matcher *matcher = matcher_new(profile->symbols, MATCH_VERSIONS);
    IntMap paired = pair_labels(profile, base);
    IntMap edge_rows = {0};
    transfer.label_values = &paired;
    transfer.edge_rows = &edge_rows;
    transfer_all(&transfer, matcher);
    intmap_free(&paired);
    intmap_free(&edge_rows);
    matcher_free(matcher);
    stop_growing(profile);
    profile_start_base(profile, (RecordId)profile->before_base.records);
    char *mismatch = comparison_mismatch(profile, profile_default_metric(profile));
    if (mismatch)
        ARRAY_PUSH(&profile->warnings, mismatch);
    return true;
}

bool profile_compare(Profile *profile, const Profile *base, Error *error)
{
    if (profile->has_base)
        return error_set(error,
                         "the input has before and after counts of its own, so it takes no base");
    Profile *newer_side = base->has_base ? profile_copy(base) : NULL;
    base = newer_side ? newer_side : base;
    RenumberedView *joined = ambiguous_join_sides(profile, base);
    const bool is_added = joined ? add_base(profile, &joined->profile, joined->may_repeat, error)
                                 : add_base(profile, base, NULL, error);
    ambiguous_free_base(joined);
    profile_free(newer_side);
    return is_added;
}

void profile_trim_to_base(Profile *profile, bool keeps_times)
{
    if (!keeps_times)
        samples_free(&profile->samples);
    owners_freeze(&profile->weights.sides[SIDE_NEWER].owners);
    owners_freeze(&profile->locations.traces.owners);
    stop_growing(profile);
    hash_free(&profile->locations.index);
    hash_free(&profile->locations.traces.index);
    hash_free(&profile->lines.index);
}

SideFacts comparison_side(const Profile *profile, MetricId metric, Side side)
{
    SideFacts facts = {.are_parts = true};
    ARRAY_EACH (recording, &profile->recordings) {
        if (recording->is_base != (side == SIDE_BASE) || !(recording->metrics & metric_bit(metric)))
            continue;
        facts.files++;
        facts.are_parts &= recording->is_part;
        facts.interval = MAX(facts.interval, recording->interval);
        facts.bytes_per_sample = MAX(facts.bytes_per_sample, recording->bytes_per_sample);
        facts.lost_samples += recording->lost_samples;
    }
    return facts;
}

bool comparison_has_unequal_sums(const Profile *profile, MetricId metric)
{
    const SideFacts old = comparison_side(profile, metric, SIDE_BASE);
    const SideFacts new = comparison_side(profile, metric, SIDE_NEWER);
    /* Each side's files per run, multiplied out. */
    return old.files && !(old.are_parts && new.are_parts) &&
           (uint64_t)old.files * profile_run_count(profile, metric) !=
               (uint64_t) new.files *profile_run_count(profile,
                                                       profile_base_column(profile, metric));
}

char *comparison_mismatch(const Profile *profile, MetricId metric)
{
    const double interval_slack = 1.05;
    const SideFacts old = comparison_side(profile, metric, SIDE_BASE);
    const SideFacts new = comparison_side(profile, metric, SIDE_NEWER);
    if (profile_base_lacks(profile, metric))
        return string_format("the base did not record '%s'", metric_name(profile, metric).at);
    if (!old.files)
        return NULL;
    if (comparison_has_unequal_sums(profile, metric))
        return string_format(
            "the base is a sum of %u file%s and the profile of %u, so only shares "
            "compare; give --runs if each is a run, or --sum if they are parts of one job",
            old.files, old.files == 1 ? "" : "s", new.files);
    if (profile->metrics[metric].kind == METRIC_SAMPLES && old.interval > 0 && new.interval > 0 &&
        !is_within(old.interval, new.interval, interval_slack))
        return string_copy("the two sides were sampled at different rates, so their counts of "
                           "samples do not compare");
    const double total = is_bare_count(profile) ? profile_total(profile, 0) : 0;
    if (total > 0 &&
        profile_total(profile, profile_base_column(profile, 0)) > total * UNLIKE_FACTOR)
        return string_format("the base's total is over %d times the profile's and they name no "
                             "unit, so they may count different things",
                             UNLIKE_FACTOR);
    return NULL;
}
