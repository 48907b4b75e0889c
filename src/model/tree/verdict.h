/* Whether a comparison grew by more than a limit. */
#ifndef MODEL_TREE_VERDICT_H
#define MODEL_TREE_VERDICT_H

#include "model/tree/change.h"

typedef enum { VERDICT_WITHIN, VERDICT_ABOVE, VERDICT_UNSURE } VerdictKind;

enum { MOST_BLAMED = 5 };

typedef struct {
    FunctionId function;
    double growth;
} Blame;

typedef struct {
    VerdictKind kind;
    MetricId metric;
    double limit_percent;
    Change totals;           /* Without idle time. */
    bool has_totals;         /* False when they do not compare, and so would mislead. */
    char *doubt;             /* The cause of VERDICT_UNSURE; otherwise NULL. */
    Blame grew[MOST_BLAMED]; /* Likeliest cause first. */
    size_t grew_count;
} Verdict;

#endif
