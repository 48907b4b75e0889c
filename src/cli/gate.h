/* --fail-above: the verdict on a comparison, for CI. */
#ifndef CLI_GATE_H
#define CLI_GATE_H

#include "model/tree/verdict.h"

typedef struct {
    MetricId metric;
    bool metric_was_named;
    double limit_percent;
} Gate;

/* Whatever could hide a regression keeps a comparison from passing. The caller frees the doubt. */
Verdict gate_judge(const Gate *gate, Blame *blame);
/* Says on standard error what the verdict is, and why. */
void gate_explain(const Verdict *verdict, const CallTree *tree);

#endif
