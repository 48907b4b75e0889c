#include "model/stats/sampling.h"

#include "base/number.h"
#include "model/combine/compare.h"

/* The mean cost of a sample, if `counter` counts the samples of `metric`; else 0. Not every format
 * shows that by their names, so the test is that the two have values in the same records. */
static double cost_per_count(const Matrix *weights, MetricId metric, MetricId counter)
{
    /* A sample can last no time, and time can be charged to a gap between samples. */
    const double nearly_all = 0.9;
    double cost = 0, all_cost = 0;
    double count = 0, all_count = 0;
    for (size_t record = 0; record < weights->rows; record++) {
        const double value = matrix_get(weights, record, metric);
        const double samples = matrix_get(weights, record, counter);
        cost += samples > 0 ? value : 0;
        count += value > 0 ? samples : 0;
        all_cost += value;
        all_count += samples;
    }
    const bool go_together = cost >= nearly_all * all_cost && count >= nearly_all * all_count;
    return go_together ? share_of(cost, count) : 0;
}

/* Events that are recorded together mostly fall in the same records, so there only its name tells
 * whose samples a count is of. NONE when the metric has no such count. */
static MetricId named_counter(const Profile *profile, MetricId metric)
{
    char *name = string_format("%s samples", metric_name(profile, metric).at);
    const MetricId counter = profile_find_metric(profile, text_of(name));
    free(name);
    return counter;
}

static double cost_on_side(const Profile *profile, MetricId metric, Side side)
{
    const Metric *wanted = &profile->metrics[metric];
    const MetricId named = named_counter(profile, metric);
    bool has_counter = false;
    for (MetricId counter = 0; counter < profile->metric_count; counter++) {
        const Metric *each = &profile->metrics[counter];
        if (each->kind != METRIC_SAMPLES || strcmp(each->format, wanted->format) != 0 ||
            (named != NONE && counter != named))
            continue;
        has_counter = true;
        const double cost = cost_per_count(&profile->weights.sides[side], metric, counter);
        if (cost > 0)
            return cost;
    }
    const bool is_ticks = !has_counter && wanted->unit == UNIT_NANOSECONDS;
    return is_ticks ? comparison_side(profile, metric, side).interval : 0;
}

/* Folded stacks name no unit, and may hold the nanoseconds or bytes of their samples. That shows in
 * many stacks with the same least weight, which is far too large to be a count. Otherwise 1. */
static double weight_of_one_sample(const Matrix *weights)
{
    enum { LEAST_WEIGHT = 100000, FEWEST_STACKS = 4, MOST_STACKS_FOR_EACH = 8 };
    const double tolerance = 1.001;
    double least = INFINITY;
    for (size_t record = 0; record < weights->rows && least >= LEAST_WEIGHT; record++) {
        const double weight = matrix_get(weights, record, 0);
        least = weight > 0 ? fmin(least, weight) : least;
    }
    size_t all = 0;
    size_t lightest = 0;
    for (size_t record = 0; record < weights->rows && least >= LEAST_WEIGHT; record++) {
        const double weight = matrix_get(weights, record, 0);
        all += weight > 0;
        lightest += weight > 0 && weight <= least * tolerance;
    }
    return lightest >= FEWEST_STACKS && lightest < all && lightest * MOST_STACKS_FOR_EACH >= all
               ? least
               : 1;
}

static double bytes_per_sample(const Profile *profile, MetricId metric)
{
    return fmax(comparison_side(profile, metric, SIDE_NEWER).bytes_per_sample,
                comparison_side(profile, metric, SIDE_BASE).bytes_per_sample);
}

/* A heap's sample stands for as many objects of the mean size as fill its bytes. */
static double objects_per_sample(const Profile *profile, MetricId metric)
{
    const double bytes = bytes_per_sample(profile, metric);
    for (MetricId size = 0; bytes > 0 && size < profile->metric_count; size++) {
        const double mean = profile->metrics[size].unit == UNIT_BYTES
                                ? cost_per_count(&profile->weights.sides[SIDE_NEWER], size, metric)
                                : 0;
        if (mean > 0)
            return fmax(bytes / mean, 1);
    }
    return 0;
}

double sample_cost(const Profile *profile, MetricId metric)
{
    const Metric *wanted = &profile->metrics[metric];
    if (wanted->kind == METRIC_SAMPLES)
        return profile->metric_count == 1
                   ? weight_of_one_sample(&profile->weights.sides[SIDE_NEWER])
                   : 1;
    if (wanted->unit == UNIT_BYTES)
        return bytes_per_sample(profile, metric);
    const double objects = wanted->unit == UNIT_COUNT ? objects_per_sample(profile, metric) : 0;
    if (objects > 0)
        return objects;
    if (wanted->kind != METRIC_COST)
        return 0;
    return fmax(cost_on_side(profile, metric, SIDE_NEWER),
                profile->has_base ? cost_on_side(profile, metric, SIDE_BASE) : 0);
}
