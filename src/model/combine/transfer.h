/* Copies one profile into another, which is what summing and comparing have in common. */
#ifndef MODEL_COMBINE_TRANSFER_H
#define MODEL_COMBINE_TRANSFER_H

#include "model/combine/match.h"
#include "model/profile.h"

/* How the ids of one profile translate into another's. */
typedef struct {
    Profile *into;
    const Profile *from;
    MetricId columns[METRIC_LIMIT]; /* NONE for a metric that is left behind. */
    bool as_base;
    /* Optional, by StringId of `from`: the string of `into` that takes its place as the value of a
     * label, or EMPTY_STRING. */
    const StringId *label_values;

    /* Private. */
    FunctionId *functions;
    StackId *stacks;
} Transfer;

void transfer_all(Transfer *transfer, Matcher *matcher);

/* A count of samples is named alike whatever was sampled, which only the metric beside it tells.
 * Empty for any other metric. */
Text sampled_quantity(const Profile *profile, MetricId metric);

#endif
