/* What each run cost, in a profile whose weights are the means of several runs. Only the spread
 * between runs needs it, so it is packed into a few bytes a record and read in order. */
#ifndef MODEL_RUNS_H
#define MODEL_RUNS_H

#include "base/text.h"
#include "model/matrix.h"

/* One run's values in one column, for the records that have any. */
typedef struct {
    MetricId column;
    uint32_t digest; /* Of the values, so that the same run is known again. */
    double step;     /* The smallest value, of which a sampled run's others are multiples. */
    Buffer packed;
} PackedRun;

typedef ARRAY(PackedRun) PackedRuns;

PackedRun run_of_column(const Matrix *weights, MetricId column);
/* A copy for another profile, in which each record has the id that `records` gives it. */
PackedRun run_moved(const PackedRun *run, MetricId column, const uint32_t *records);
/* Adds the run's values to an array that has one for each record. */
void run_unpack(const PackedRun *run, double *values);

/* 0 when the column is not a mean. */
uint32_t runs_count(const PackedRuns *runs, MetricId column);
void runs_free(PackedRuns *runs);

#endif
