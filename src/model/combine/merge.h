/* Joins profiles that were loaded apart. Functions are matched as model/combine/match.h describes.
 */
#ifndef MODEL_COMBINE_MERGE_H
#define MODEL_COMBINE_MERGE_H

#include "base/error.h"
#include "model/profile.h"

/* Adds one profile after another to a sum, in time that follows the size of each addition. */
typedef struct Merger Merger;

Merger *merger_new(Profile *into);
void merger_free(Merger *merger);

/* Metrics add up only when name, unit and format agree, and for a count of samples also what was
 * sampled; another metric whose name is taken gets the difference after it, as in NAME:FORMAT.
 * Threads stay apart, except those of runs (model/combine/means.h). Only an empty sum takes a
 * comparison, and takes its newer side. False, with the sum unchanged, otherwise or when there
 * would be too many metrics. */
bool merger_add(Merger *merger, const Profile *from, Error *error);

/* A copy, for the caller to free; of a comparison, of its newer side. */
Profile *profile_copy(const Profile *profile);

#endif
