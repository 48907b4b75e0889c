/* Whether a comparison grew by more than a limit. */
#ifndef MODEL_TREE_VERDICT_H
#define MODEL_TREE_VERDICT_H

#include "model/tree/blame.h"

typedef enum {
    VERDICT_WITHIN,
    VERDICT_NOISE, /* The means grew by more than the limit, but by no more than the runs vary. */
    VERDICT_ABOVE,
    VERDICT_UNSURE,
} VerdictKind;

typedef struct {
    VerdictKind kind;
    MetricId metric;
    double limit_percent;
    Margin change;
    bool has_totals; /* False when they do not compare, and so would mislead. */
    char *doubt;     /* The cause of VERDICT_UNSURE; otherwise NULL. */
    /* The runs are too few or too noisy to tell a growth of the limit's size. */
    bool is_coarse;
    uint32_t runs_needed; /* On each side, to tell it; 0 when no number would do. */
    Causes causes;        /* Only with VERDICT_ABOVE. */
} Verdict;

static inline bool verdict_passes(const Verdict *verdict)
{
    return verdict->kind == VERDICT_WITHIN || verdict->kind == VERDICT_NOISE;
}

#endif
