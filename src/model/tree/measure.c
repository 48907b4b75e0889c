#include "model/tree/measure.h"

#include "base/number.h"

#include <math.h>

static Change shares(Measure measure, const CallTree *tree, const Cost *costs, MetricId metric)
{
    const Change part = costs_change(tree, costs, metric, measure.inclusive);
    const Change whole = total_change(tree, ROOT, metric);
    return (Change){share_of(part.before, whole.before), share_of(part.after, whole.after)};
}

double measure_value(Measure measure, const CallTree *tree, const Cost *costs)
{
    const Change value = costs_change(tree, costs, measure.metric, measure.inclusive);
    switch (measure.kind) {
    case MEASURE_NAME:
        break;
    case MEASURE_VALUE:
        return value.after;
    case MEASURE_BASE:
        return value.before;
    case MEASURE_WIDTH:
        return value.after + value.before;
    case MEASURE_CHANGE:
        return value.after - value.before;
    case MEASURE_SHARE_CHANGE: {
        const Change share = shares(measure, tree, costs, measure.metric);
        return share.after - share.before;
    }
    case MEASURE_MEAN:
        return costs[measure.other].self >= 1 ? value.after / costs[measure.other].self : 0;
    case MEASURE_GAP:
        return shares(measure, tree, costs, measure.other).after -
               shares(measure, tree, costs, measure.metric).after;
    }
    return 0;
}

MetricId measure_calls_of(const CallTree *tree, MetricId metric)
{
    const Grouping grouping = tree->query.grouping;
    if ((grouping != GROUP_BY_FUNCTION && grouping != GROUP_BY_TEMPLATE) ||
        query_top_label(&tree->query))
        return NONE;
    const Profile *profile = tree->profile;
    const Metric *cost = &profile->metrics[metric];
    for (MetricId calls = 0; cost->kind == METRIC_COST && calls < profile->metric_count; calls++) {
        if (is_own_count(&profile->metrics[calls]) &&
            strcmp(profile->metrics[calls].format, cost->format) == 0)
            return calls;
    }
    return NONE;
}

static double key_of(Measure measure, const CallTree *tree, const Cost *costs)
{
    const double negligible_gap = 0.005;
    const double value = measure_value(measure, tree, costs);
    return measure.kind == MEASURE_GAP && value > negligible_gap ? 1 + value : fabs(value);
}

/* Idle time only mirrors the work, so its change ranks even below noise. */
static double demoted(double key, Measure measure, const CallTree *tree, const Cost *costs,
                      FunctionId function)
{
    const double below_any_cost = 0x1p-200;
    const bool by_share = measure.kind == MEASURE_SHARE_CHANGE;
    if (!measure.noise || key == 0 || (measure.kind != MEASURE_CHANGE && !by_share))
        return key;
    if (tree->symbols->functions.at[function].is_idle)
        return key * below_any_cost * below_any_cost;
    const Comparand figure = {function, measure.metric, measure.inclusive, by_share,
                              costs_change(tree, costs, measure.metric, measure.inclusive)};
    return noise_explains(measure.noise, figure) ? key * below_any_cost : key;
}

Ranked measure_rank(Measure measure, const CallTree *tree, const Cost *costs, FunctionId function,
                    uint32_t id)
{
    const double key = demoted(key_of(measure, tree, costs), measure, tree, costs, function);
    measure.inclusive = !measure.inclusive;
    return (Ranked){key, key_of(measure, tree, costs), function, id};
}
