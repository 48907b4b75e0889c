/* The few functions with the most self cost, and who calls them. The first screen needs these, so
 * they are found for one metric and without the totals that make a whole Table slow. */
#ifndef MODEL_TREE_HEAVIEST_H
#define MODEL_TREE_HEAVIEST_H

#include "model/tree/measure.h"

typedef struct {
    FunctionId function;
    Change self;
    /* The direct caller, other than itself, that accounts for most of it; NONE for the root. In a
     * comparison, that is most of the change. */
    FunctionId caller;
    double caller_share;
} Heavy;

enum { HEAVIEST_LIMIT = 100 };

typedef struct {
    Heavy at[HEAVIEST_LIMIT];
    size_t count;
    size_t callers_known; /* For this many, from the first. */
    Measure measure;
    /* The self cost of what is not a function: idle time, and stacks that are hidden entirely. */
    double idle, hidden;
} Heaviest;

/* Ranks by self cost, or with a measure of change, by the size of that. Whatever measures zero is
 * left out. */
void heaviest_find(Heaviest *heaviest, const CallTree *tree, Measure measure);
/* Fills in the callers of the first `count`, which takes another pass over the tree. */
void heaviest_find_callers(Heaviest *heaviest, const CallTree *tree, size_t count);

#endif
