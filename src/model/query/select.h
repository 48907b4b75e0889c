/* Chooses the records that a query keeps. Each function takes a place for every record, and sets
 * it to NONE for those that are left out. */
#ifndef MODEL_QUERY_SELECT_H
#define MODEL_QUERY_SELECT_H

#include "model/query/query.h"

/* Applies focus and drop. False when a pattern is too slow. */
bool select_stacks(IdArray *places, const Profile *profile, const Query *query, Error *error);
void select_labels(IdArray *places, const Profile *profile, const Query *query);
/* Applies the time range, and sums in `weights` what each record spent or held within it. In a
 * comparison, each side's time counts from its own start. False, with nothing done, when the query
 * has none. */
bool select_range(IdArray *places, const Profile *profile, const Query *query, Weights *weights);
/* A bit for each metric that has no times, of which a time range therefore knows nothing. In a
 * comparison, a metric needs times on both sides. */
uint64_t select_untimed_metrics(const Profile *profile);

/* By set of labels: true when the query keeps it. The values that were chosen for `ignored_key`,
 * which may be NULL, do not count. The caller frees it. */
bool *select_label_sets(const Profile *profile, const Query *query, const char *ignored_key);

#endif
