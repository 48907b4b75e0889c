/* A figure on both sides of a comparison. Without a base, there was nothing before. */
#ifndef MODEL_TREE_CHANGE_H
#define MODEL_TREE_CHANGE_H

#include "base/number.h"
#include "model/tree/calltree.h"

typedef struct {
    double before, after;
} Change;

/* Means are fractions, whose sums round differently on the two sides. That is no change. */
static inline Change change_of_values(double before, double after)
{
    const double rounding = 1e-13;
    return (Change){fabs(after - before) <= after * rounding ? after : before, after};
}

/* The growth once the base's value is multiplied by `scale`. */
static inline double scaled_growth(Change values, double scale)
{
    const Change scaled = change_of_values(values.before * scale, values.after);
    return scaled.after - scaled.before;
}

static inline void change_add(Change *sum, Change values)
{
    sum->before += values.before;
    sum->after += values.after;
}

/* These two are as they stand, to be added up. */
static inline Change self_sides(const CallTree *tree, NodeId node, MetricId metric)
{
    const TreeSide *old = &tree->sides[SIDE_BASE];
    const TreeSide *new = &tree->sides[SIDE_NEWER];
    return (Change){tree->profile->has_base ? side_row(old, old->self_row[node])[metric] : 0,
                    side_row(new, new->self_row[node])[metric]};
}

static inline Change total_sides(const CallTree *tree, NodeId node, MetricId metric)
{
    const TreeSide *old = &tree->sides[SIDE_BASE];
    const TreeSide *new = &tree->sides[SIDE_NEWER];
    return (Change){tree->profile->has_base ? side_row(old, old->total_row[node])[metric] : 0,
                    side_row(new, new->total_row[node])[metric]};
}

static inline Change self_change(const CallTree *tree, NodeId node, MetricId metric)
{
    const Change sides = self_sides(tree, node, metric);
    return change_of_values(sides.before, sides.after);
}

static inline Change total_change(const CallTree *tree, NodeId node, MetricId metric)
{
    const Change sides = total_sides(tree, node, metric);
    return change_of_values(sides.before, sides.after);
}

static inline Change idle_change(const CallTree *tree, MetricId metric)
{
    const Profile *profile = tree->profile;
    return change_of_values(profile->has_base ? tree->idle[profile_base_column(profile, metric)]
                                              : 0,
                            tree->idle[metric]);
}

/* What the base's values are multiplied by, for the two sides to have the same total. */
static inline double base_scale(const CallTree *tree, MetricId metric)
{
    const Change whole = total_change(tree, ROOT, metric);
    return whole.before > 0 ? whole.after / whole.before : 1;
}

/* The whole without idle time, which shrinks by as much as the work grows and so would hide it. */
static inline Change busy_change(const CallTree *tree, MetricId metric)
{
    const Change whole = total_change(tree, ROOT, metric);
    const Change idle = idle_change(tree, metric);
    return (Change){MAX(whole.before - idle.before, 0), MAX(whole.after - idle.after, 0)};
}

static inline bool has_idle_time(const CallTree *tree, MetricId metric)
{
    const Change idle = idle_change(tree, metric);
    return idle.before + idle.after > 0;
}

#endif
