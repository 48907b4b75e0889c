#include "model/tree/measure.h"

#include "base/number.h"

#include <math.h>

static double pick(Measure measure, const Cost *costs, MetricId column)
{
    return measure.inclusive ? costs[column].total : costs[column].self;
}

static double share(Measure measure, const CallTree *tree, const Cost *costs, MetricId column)
{
    return share_of(pick(measure, costs, column), calltree_total(tree, ROOT, column));
}

double measure_value(Measure measure, const CallTree *tree, const Cost *costs)
{
    const bool has_base = tree->profile->has_base;
    const MetricId base_column = profile_base_column(tree->profile, measure.metric);
    const double value = pick(measure, costs, measure.metric);
    const double base = has_base ? pick(measure, costs, base_column) : 0;
    switch (measure.kind) {
    case MEASURE_NAME:
        break;
    case MEASURE_VALUE:
        return value;
    case MEASURE_BASE:
        return base;
    case MEASURE_WIDTH:
        return value + base;
    case MEASURE_CHANGE:
        return value - base;
    case MEASURE_SHARE_CHANGE:
        return share(measure, tree, costs, measure.metric) -
               (has_base ? share(measure, tree, costs, base_column) : 0);
    case MEASURE_GAP:
        return share(measure, tree, costs, measure.other) -
               share(measure, tree, costs, measure.metric);
    }
    return 0;
}

static double key_of(Measure measure, const CallTree *tree, const Cost *costs)
{
    const double negligible_gap = 0.005;
    const double value = measure_value(measure, tree, costs);
    return measure.kind == MEASURE_GAP && value > negligible_gap ? 1 + value : fabs(value);
}

Ranked measure_rank(Measure measure, const CallTree *tree, const Cost *costs, FunctionId function,
                    uint32_t id)
{
    const double key = key_of(measure, tree, costs);
    measure.inclusive = !measure.inclusive;
    return (Ranked){key, key_of(measure, tree, costs), function, id};
}
