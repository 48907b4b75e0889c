/* One figure derived from the costs of a function or frame: a table's column, and a sort order. */
#ifndef MODEL_TREE_MEASURE_H
#define MODEL_TREE_MEASURE_H

#include "model/tree/noise.h"
#include "model/tree/rank.h"

/* `costs` has a Cost for each of the tree's columns. */
static inline Change costs_change(const CallTree *tree, const Cost *costs, MetricId metric,
                                  bool inclusive)
{
    const Profile *profile = tree->profile;
    const Cost before = profile->has_base ? costs[profile_base_column(profile, metric)] : (Cost){0};
    return inclusive ? change_of_values(before.total, costs[metric].total)
                     : change_of_values(before.self, costs[metric].self);
}

typedef enum {
    MEASURE_NAME,
    MEASURE_VALUE,
    MEASURE_BASE,
    /* The value, plus the base's in a comparison: so vanished code has width too, and children
     * never outgrow their parent. */
    MEASURE_WIDTH,
    MEASURE_CHANGE,
    MEASURE_SHARE_CHANGE, /* The share of the profile, less the share of the base. */
    MEASURE_MEAN,         /* The value for each of the calls that `other` counts. */
    MEASURE_GAP,          /* The share of `other`, less the share of `metric`. */
} MeasureKind;

typedef struct {
    MeasureKind kind;
    bool inclusive; /* Of totals rather than self values. */
    MetricId metric, other;
    Noise *noise; /* Optional. With it, changes within noise rank last. */
} Measure;

/* `costs` has a Cost for each of the tree's columns. */
double measure_value(Measure measure, const CallTree *tree, const Cost *costs);
/* Changes rank by their size, in either direction. So do gaps, but the clearly positive ones come
 * first. Ranked by value, the two ends that matter would lie many screens apart. */
Ranked measure_rank(Measure measure, const CallTree *tree, const Cost *costs, FunctionId function,
                    uint32_t id);

/* The metric that counts the calls among which this one is spent, or NONE. Only a function
 * has calls, so there is none for rows of modules, files, lines or labels. */
MetricId measure_calls_of(const CallTree *tree, MetricId metric);

/* MEASURE_WIDTH, of a node. */
static inline double measure_node_width(const CallTree *tree, NodeId node, MetricId metric,
                                        bool inclusive)
{
    double width = 0;
    for (MetricId column = metric; column < tree->column_count;
         column += tree->profile->metric_count)
        width += inclusive ? calltree_total(tree, node, column) : calltree_self(tree, node, column);
    return width;
}

static inline bool measure_is_signed(Measure measure)
{
    return measure.kind == MEASURE_CHANGE || measure.kind == MEASURE_SHARE_CHANGE ||
           measure.kind == MEASURE_GAP;
}

static inline bool measure_equals(Measure a, Measure b)
{
    return a.kind == b.kind && a.inclusive == b.inclusive && a.metric == b.metric &&
           a.other == b.other;
}

#endif
