/* Sets an earlier profile beside a later one. Functions are matched as model/combine/match.h
 * describes. */
#ifndef MODEL_COMBINE_COMPARE_H
#define MODEL_COMBINE_COMPARE_H

#include "base/error.h"
#include "model/profile.h"

/* Makes `profile` a comparison, with `base` in the base columns of the metrics they share. Of a
 * base that is itself a comparison, only the newer side is taken. False, with the profile
 * unchanged, when they share no metric. */
bool profile_compare(Profile *profile, const Profile *base, Error *error);

#endif
