/* Go writes a heap profile as one snapshot, so a heap over time is a set of files. */
#ifndef MODEL_COMBINE_HEAP_SERIES_H
#define MODEL_COMBINE_HEAP_SERIES_H

#include "model/profile.h"

/* Takes a sum of files that are labelled by KEY_FILE. If all are heap profiles of one process, they
 * become a Series in the order of their dates, with the metrics `peak` and `live`, and the other
 * metrics become those of the newest file. False, with the sum unchanged, otherwise. */
bool heap_series_from_files(Profile *sum);

#endif
