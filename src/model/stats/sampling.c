#include "model/stats/sampling.h"

#include "base/number.h"
#include "model/combine/compare.h"

/* The mean cost of a sample, if `counter` counts the samples of `column`; else 0. Not every format
 * shows that by their names, so the test is that the two have values in the same records. */
static double cost_per_count(const Profile *profile, MetricId column, MetricId counter)
{
    /* A sample can last no time, and time can be charged to a gap between samples. */
    const double nearly_all = 0.9;
    double cost = 0;
    double count = 0;
    for (size_t record = 0; record < profile->records.count; record++) {
        const double value = matrix_get(&profile->weights, record, column);
        const double samples = matrix_get(&profile->weights, record, counter);
        cost += samples > 0 ? value : 0;
        count += value > 0 ? samples : 0;
    }
    const bool go_together = cost >= nearly_all * profile_total(profile, column) &&
                             count >= nearly_all * profile_total(profile, counter);
    return go_together ? share_of(cost, count) : 0;
}

static double cost_on_side(const Profile *profile, MetricId metric, bool of_base)
{
    const Metric *wanted = &profile->metrics[metric];
    const MetricId first = of_base ? profile_base_column(profile, 0) : 0;
    bool has_counter = false;
    for (MetricId counter = 0; counter < profile->metric_count; counter++) {
        const Metric *each = &profile->metrics[counter];
        if (each->kind != METRIC_SAMPLES || strcmp(each->format, wanted->format) != 0)
            continue;
        has_counter = true;
        const double cost = cost_per_count(profile, first + metric, first + counter);
        if (cost > 0)
            return cost;
    }
    const bool is_ticks = !has_counter && wanted->unit == UNIT_NANOSECONDS;
    return is_ticks ? comparison_side(profile, metric, of_base).interval : 0;
}

double sample_cost(const Profile *profile, MetricId metric)
{
    const Metric *wanted = &profile->metrics[metric];
    if (wanted->kind == METRIC_SAMPLES)
        return 1;
    if (wanted->unit == UNIT_BYTES)
        return fmax(comparison_side(profile, metric, false).bytes_per_sample,
                    comparison_side(profile, metric, true).bytes_per_sample);
    if (wanted->kind != METRIC_COST)
        return 0;
    return fmax(cost_on_side(profile, metric, false),
                profile->has_base ? cost_on_side(profile, metric, true) : 0);
}
