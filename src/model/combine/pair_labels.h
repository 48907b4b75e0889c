/* Threads, processes and files are named anew in each run. This finds which of a base's stand for
 * which of the profile's, so that a filter or a row means both. */
#ifndef MODEL_COMBINE_PAIR_LABELS_H
#define MODEL_COMBINE_PAIR_LABELS_H

#include "base/intmap.h"
#include "model/profile.h"

/* Maps the key and value of a label of the base to a string of the profile. A value pairs with the
 * same one, else in the order of their numbers with one that differs only in numbers, or with the
 * only one there is. The caller frees the map. */
IntMap pair_labels(const Profile *profile, const Profile *base);

#endif
