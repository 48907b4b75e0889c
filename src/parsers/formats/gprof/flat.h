/* The rows of gprof's flat profile. Self costs are printed with two decimals, which is too few
 * where functions share a sample, so the other columns are used to restore them. */
#ifndef PARSERS_FORMATS_GPROF_FLAT_H
#define PARSERS_FORMATS_GPROF_FLAT_H

#include "model/line_costs.h"

/* The worth of a printed cost's last digit. */
#define LAST_DIGIT 0.01

typedef struct {
    Place place;
    double percent, cumulative, self;
} FlatRow;

/* Starts zeroed; free `rows` with ARRAY_FREE. */
typedef struct {
    ARRAY(FlatRow) rows;
    double percent_sum, self_sum;
    double total; /* By the cumulative column, in which rounding does not build up. */
} FlatProfile;

void flat_profile_add(FlatProfile *flat, FlatRow row);
/* Makes the self costs add up to the total. Rows that were printed alike stay alike. */
void flat_profile_undo_rounding(FlatProfile *flat);

#endif
