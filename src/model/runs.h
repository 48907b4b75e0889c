/* What each run cost, in a profile whose weights are the means of several runs. Only the spread
 * between runs needs it, so it is packed into a few bytes a record and read in order. */
#ifndef MODEL_RUNS_H
#define MODEL_RUNS_H

#include "base/dict.h"
#include "model/matrix.h"

/* One run's values in one column, for the records that have any. */
typedef struct {
    MetricId column;
    double step; /* The smallest value, of which a sampled run's others are multiples. */
    Text packed;
} PackedRun;

/* Starts zeroed. */
typedef struct {
    ARRAY(PackedRun) all;
    Dict bytes; /* Exact counts are often the same in every run, and are then stored once. */
} PackedRuns;

void runs_add(PackedRuns *runs, const Matrix *weights, MetricId column);
/* Adds a run of another profile, whose records now have the ids that `records` gives them. */
void runs_add_moved(PackedRuns *runs, const PackedRun *run, MetricId column,
                    const uint32_t *records);

typedef struct {
    uint32_t record;
    double value;
} RunEntry;

/* Steps through a run. `rest` starts as its packed bytes, and `entry` zeroed. False at the end. */
bool run_take_entry(const PackedRun *run, Text *rest, RunEntry *entry);

/* 0 when the column is not a mean. */
uint32_t runs_count(const PackedRuns *runs, MetricId column);
void runs_free(PackedRuns *runs);

#endif
