/* Heaps over time for tests, written as GHC's .hp files. */
#ifndef TESTS_SUPPORT_HEAPS_H
#define TESTS_SUPPORT_HEAPS_H

#include "support/fixture.h"

#define HP_HEADER                                                                        \
    "JOB \"kiln 3 +RTS -hc\"\nDATE \"Mon Jan  1 12:00 2024\"\nSAMPLE_UNIT \"seconds\"\n" \
    "VALUE_UNIT \"bytes\"\n"
#define HP_CENSUS(time, lines) "BEGIN_SAMPLE " time "\n" lines "END_SAMPLE " time "\n"

enum { CENSUS_COUNT = 24, SITE_COUNT = 5 };

/* One census a second, from 0. */
typedef struct {
    double bytes[CENSUS_COUNT][SITE_COUNT];
} Censuses;

/* Sites come and go, and often stand still. */
Censuses random_censuses(Random *random);
double census_total(const Censuses *censuses, uint32_t second);
/* "a", "b" and so on. Each is called by `main`. */
const char *site_name(uint32_t site);
const char *hp_of(const Censuses *censuses);

/* Times are in the unit of the heap's clock. */
const CallTree *tree_of_range(const Profile *profile, double from, double to, bool is_growth);
/* The self value of the functions of this name; 0 when there is none. */
double held_by(const CallTree *tree, const char *function, const char *metric);

#endif
