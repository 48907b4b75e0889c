#include "model/compare.h"

#include "model/transfer.h"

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
    transfer_all(&transfer, matcher);
    matcher_free(matcher);
    profile->compared = true;
    return true;
}
