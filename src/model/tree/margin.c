#include "model/tree/margin.h"

#include "model/stats/sampling.h"
#include "model/stats/student.h"
#include "model/tree/variation.h"

/* A few runs of a few samples can agree by chance. The length of a run sets its number of samples,
 * but which of them the filters keep is a binomial draw, and the last one is a matter of rounding.
 */
static double least_variance(const Profile *profile, MetricId metric, const Margin *margin)
{
    const double rounding_variance = 1.0 / 12;
    const double cost = margin->sample_cost;
    const double kept = margin->totals.before + margin->totals.after;
    const double all = profile_total(profile, metric) +
                       profile_total(profile, profile_base_column(profile, metric));
    return cost * kept / 2 * (1 - share_of(kept, all)) + cost * cost * rounding_variance;
}

Margin margin_of(const CallTree *tree, MetricId metric)
{
    const Profile *profile = tree->profile;
    const Variation new = variation_of_whole(tree, metric);
    Margin margin = {.totals = busy_change(tree, metric),
                     .spread.after = sqrt(new.busy.variance),
                     .runs = new.runs};
    if (!profile->has_base)
        return margin;
    const Variation old = variation_of_whole(tree, profile_base_column(profile, metric));
    margin.spread.before = sqrt(old.busy.variance);
    margin.base_runs = old.runs;
    margin.sample_cost = sample_cost(profile, metric);
    if (!margin_has_runs(&margin)) {
        const double variance = margin.sample_cost * (old.busy.mean + new.busy.mean);
        margin.margin = student_critical(INFINITY) * sqrt(variance);
        return margin;
    }
    const double freedom = old.runs + new.runs - 2;
    const double pooled =
        ((old.runs - 1) * old.busy.variance + (new.runs - 1) * new.busy.variance) / freedom;
    margin.deviation = sqrt(fmax(pooled, least_variance(profile, metric, &margin)));
    margin.margin =
        student_critical(freedom) * margin.deviation * sqrt(1.0 / old.runs + 1.0 / new.runs);
    return margin;
}

uint32_t margin_runs_needed(const Margin *margin, double fraction)
{
    enum { MOST_RUNS = 2000 };
    for (uint32_t runs = 2; runs <= MOST_RUNS; runs++) {
        if (student_critical(2.0 * runs - 2) * margin->deviation * sqrt(2.0 / runs) <=
            fraction * margin->totals.before)
            return runs;
    }
    return 0;
}
