/* Keeps the samples of an endless recording from filling the memory. */
#ifndef MODEL_COARSEN_H
#define MODEL_COARSEN_H

#include "model/profile.h"

/* Replaces the samples that are older than the last `nanoseconds` by one for each record and
 * metric, spread evenly over that time. Every total stays as it is, and so does profile_start().
 * Returns how long that time is, or 0 if no sample is so old. */
double profile_coarsen(Profile *profile, double nanoseconds);

#endif
