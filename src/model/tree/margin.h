/* How far the change in a comparison's busy total can be trusted. */
#ifndef MODEL_TREE_MARGIN_H
#define MODEL_TREE_MARGIN_H

#include "model/tree/change.h"

typedef struct {
    Change totals; /* Without idle time. */
    Change spread; /* The standard deviation between each side's runs; 0 for a single run. */
    uint32_t base_runs, runs;
    double deviation; /* Of one run, from the runs of both sides together. */
    /* Half the change's 95% confidence interval: by Student's t test with runs to spare, else from
     * the counts of samples. 0 for single runs of an exact metric. */
    double margin;
    double sample_cost; /* See stats/sampling.h; 0 without a base. */
} Margin;

/* Without a base, it has only the profile's total, spread and runs. */
Margin margin_of(const CallTree *tree, MetricId metric);

/* The runs a side that would bring the margin down to this fraction of the base; 0 when thousands
 * would not. */
uint32_t margin_runs_needed(const Margin *margin, double fraction);

static inline bool margin_has_runs(const Margin *margin)
{
    return margin->runs > 1 || margin->base_runs > 1;
}

/* The margin as a fraction of the base. */
static inline double margin_fraction(const Margin *margin)
{
    return share_of(margin->margin, margin->totals.before);
}

static inline bool margin_covers_change(const Margin *margin)
{
    return margin->margin > 0 &&
           fabs(margin->totals.after - margin->totals.before) <= margin->margin;
}

#endif
