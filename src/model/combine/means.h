/* Joins runs of one job into a profile of their means. The runs share their records, so many of
 * them take little more memory than one. Each metric has as many runs as there are that have it. */
#ifndef MODEL_COMBINE_MEANS_H
#define MODEL_COMBINE_MEANS_H

#include "base/error.h"
#include "model/profile.h"

/* Makes a profile one run, which a Merger then adds to other runs. */
void profile_make_run(Profile *profile);
/* Turns a Merger's sum of runs into their means. */
void profile_take_means(Profile *sum);

/* A new profile: the means of one more run beside those of `profile`, or beside `profile` itself.
 * Of a comparison it takes the newer side. NULL when `run` is among them already. */
Profile *profile_with_run(const Profile *profile, Profile *run, Error *error);

#endif
