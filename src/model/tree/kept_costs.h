/* How much of each function's and each call's cost a query keeps. A format that states its lines
 * for the whole profile has them scaled by this, on the assumption that a function divides its
 * cost alike under all its callers. */
#ifndef MODEL_TREE_KEPT_COSTS_H
#define MODEL_TREE_KEPT_COSTS_H

#include "model/tree/measure.h"

typedef struct KeptCosts KeptCosts;

/* Answers for the lines of one function, or with NONE of all. */
KeptCosts *kept_costs_new(const CallTree *tree, FunctionId function);
void kept_costs_free(KeptCosts *kept);

/* The fractions of a line's stated cost that remain as its self and as its total. A call to a
 * hidden function becomes self cost. */
Cost kept_costs_share(const KeptCosts *kept, CostedLine line, MetricId column);

#endif
