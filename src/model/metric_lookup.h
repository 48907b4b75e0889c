/* Finds a metric although perf spells one event in many ways, such as `cycles:u`, `cycles:P` and
 * `cpu/cycles,freq=999/`. */
#ifndef MODEL_METRIC_LOOKUP_H
#define MODEL_METRIC_LOOKUP_H

#include "model/profile.h"

/* The metric of this name, or else the only one of the same event; NONE if there is neither. */
MetricId metric_lookup(const Profile *profile, Text name);

/* The metric beside a count of samples that tells what was sampled. NONE for any other metric, and
 * for a count whose variant tells that. */
MetricId metric_sampled_by(const Profile *profile, MetricId metric);

#endif
