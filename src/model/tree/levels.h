/* The heaps of one side, added up and arranged by site, so that any site's level at any moment is
 * a binary search away. */
#ifndef MODEL_TREE_LEVELS_H
#define MODEL_TREE_LEVELS_H

#include "model/profile.h"

/* Starts zeroed, which has no moments. Moments are numbered from 0, which is the start of the run.
 */
typedef struct {
    ARRAY(double) times, totals; /* By moment. */
    double end;

    /* A site has a step for each moment at which its level changed. Those of site s lie from
     * starts[s] up to ends[s]. */
    size_t *starts, *ends;
    uint32_t *step_moments;
    double *step_levels;
} Levels;

/* Of the heaps whose `live` is this column. A record whose site is NONE is left out. */
Levels levels_new(const Profile *profile, MetricId column, const uint32_t *site_of_record,
                  size_t site_count);
void levels_free(Levels *levels);

/* The last moment that has come by this time, or the first. There must be one. */
uint32_t levels_moment(const Levels *levels, double time);
/* The moment with the highest total in a period, and the earliest of equals. */
uint32_t levels_highest(const Levels *levels, Period period);

double levels_at(const Levels *levels, uint32_t site, uint32_t moment);
/* The first moment in a period at which the site is at its highest. */
uint32_t levels_site_highest(const Levels *levels, uint32_t site, Period period);

#endif
