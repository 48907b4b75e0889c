/* Finds what caused a comparison's growth: the deepest functions of the user's own code whose
 * totals explain it. Leaves are mostly a library's, and the outermost callers grow with anything.
 */
#ifndef MODEL_TREE_BLAME_H
#define MODEL_TREE_BLAME_H

#include "model/tree/noise.h"

enum { MOST_CAUSES = 5, MOST_PARTS = 3 };

typedef struct {
    FunctionId function; /* A callee, or NONE for the cause's own code. */
    double growth;
} CausePart;

typedef struct {
    FunctionId function;
    Change values; /* Its total, less what lies in the causes that were found before it. */
    bool is_noise; /* Nothing grew beyond noise, and this is only the best guess. */
    NodeId node;   /* Where it grew most, whose callers are the path to it. */
    CausePart parts[MOST_PARTS]; /* What grew most beneath it. */
    size_t part_count;
    FunctionId earlier[MOST_CAUSES]; /* The causes that were found before it. */
    size_t earlier_count;
} Cause;

/* Likeliest first. */
typedef struct {
    Cause at[MOST_CAUSES];
    size_t count;
} Causes;

/* Starts as (Blame){.noise = noise}. Causes are searched for once, when first asked for. */
typedef struct {
    Noise *noise;

    /* Private. */
    bool *is_own;                    /* By function. */
    Causes *causes[METRIC_LIMIT][2]; /* By value and by share. */
} Blame;

void blame_free(Blame *blame);

/* Only what grew beyond noise. With `by_share`, the base's values are scaled to the profile's
 * total. */
const Causes *blame_causes(Blame *blame, MetricId metric, bool by_share);
/* For a growth that needs explaining: where nothing grew beyond noise, the best guesses. */
Causes blame_or_guess(Blame *blame, MetricId metric);

/* The line of a cause whose total grew most, apart from the earlier causes, or else where the
 * function is. */
Place cause_place(const CallTree *tree, const Cause *cause, MetricId metric);

static inline double cause_growth(const Cause *cause)
{
    return cause->values.after - cause->values.before;
}

#endif
