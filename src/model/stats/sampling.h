/* Tells sampled metrics, whose figures are uncertain by their counts of samples, from exact ones.
 */
#ifndef MODEL_STATS_SAMPLING_H
#define MODEL_STATS_SAMPLING_H

#include "model/profile.h"

/* What one sample adds to a metric, on the side where that is more; 0 for an exact metric. */
double sample_cost(const Profile *profile, MetricId metric);

#endif
