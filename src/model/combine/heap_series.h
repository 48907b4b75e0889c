/* Go, jemalloc and gperftools write a heap profile as one snapshot, so a heap over time is a set of
 * files. */
#ifndef MODEL_COMBINE_HEAP_SERIES_H
#define MODEL_COMBINE_HEAP_SERIES_H

#include "model/profile.h"

/* Takes a sum of files that are labelled by KEY_FILE. If all are heap profiles of one process, they
 * become a Series in the order of their making, with the metrics `peak` and `live`, and the other
 * metrics become those of the newest file. False, with the sum unchanged, otherwise. */
bool heap_series_from_files(Profile *sum);

/* The same for profiles that come from one source, one at a time. It keeps each stack once,
 * and the longer it lasts, the fewer of its moments. */
typedef struct HeapHistory HeapHistory;

HeapHistory *heap_history_new(void);
void heap_history_free(HeapHistory *history);
/* The time is in nanoseconds from any origin. False, with nothing added, for anything but one
 * snapshot of a heap. */
bool heap_history_add(HeapHistory *history, const Profile *snapshot, double time);
/* All that has been added, which must be something, for the caller to free. */
Profile *heap_history_profile(const HeapHistory *history);

#endif
