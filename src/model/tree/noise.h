/* Tells the changes of a comparison that noise can explain from those that it cannot.
 *
 * The test is Student's t test, on a variance that is at least the error of sampling plus what is
 * typical of the profile's functions. Benjamini and Hochberg's rule allows for testing them all. */
#ifndef MODEL_TREE_NOISE_H
#define MODEL_TREE_NOISE_H

#include "model/tree/margin.h"

/* A function's cost on both sides, or that of some of its frames or lines. Such a part is taken to
 * have its share of the function's variance. */
typedef struct {
    FunctionId function; /* NONE for a part of no one function. */
    MetricId metric;
    bool inclusive;
    bool by_share; /* What counts is its change in share. Its values are not shares. */
    Change values;
} Comparand;

typedef struct MetricNoise MetricNoise;

/* Starts as (Noise){.tree = tree}. What a metric needs is worked out when first asked for. */
typedef struct {
    const CallTree *tree;
    MetricNoise *metrics[METRIC_LIMIT];
} Noise;

void noise_free(Noise *noise);

/* False where nothing changed, and for single runs of an exact metric. True for a metric that the
 * base did not record, in which no change is evidence of anything. */
bool noise_explains(Noise *noise, Comparand figure);
/* The standard error of the change. */
double noise_error(Noise *noise, Comparand figure);
/* The standard deviation between each side's runs; 0 for a single run. */
Change noise_spread(Noise *noise, Comparand figure);
const Margin *noise_margin(Noise *noise, MetricId metric);

#endif
