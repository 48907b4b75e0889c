/* Tells a query that asks for what a profile cannot have from one that merely matches nothing. */
#ifndef MODEL_QUERY_FIT_H
#define MODEL_QUERY_FIT_H

#include "model/query/query.h"

/* False, with the cause, when the profile lacks a label, the times or the lines that it needs. */
bool query_fits(const Query *query, const Profile *profile, Error *error);
/* True when some metric has times, on both sides of a comparison. */
bool profile_takes_range(const Profile *profile);

#endif
