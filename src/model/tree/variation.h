/* How the figures of a tree's functions vary from run to run, in one column. */
#ifndef MODEL_TREE_VARIATION_H
#define MODEL_TREE_VARIATION_H

#include "model/tree/calltree.h"

typedef struct {
    double mean;
    double variance; /* Between runs; 0 for a single one. */
} Moments;

typedef struct {
    Moments self, total;
} FunctionMoments;

typedef struct {
    uint32_t runs;
    Moments busy;               /* The whole tree; in a comparison, without idle time. */
    FunctionMoments *functions; /* By function of the tree. */
} Variation;

Variation variation_of(const CallTree *tree, MetricId column);
/* The same without `functions`, which is much quicker. */
Variation variation_of_whole(const CallTree *tree, MetricId column);
void variation_free(Variation *variation);

#endif
