/* --fail-above: the verdict on a comparison, for CI. */
#ifndef CLI_GATE_H
#define CLI_GATE_H

#include "tui/session.h"

typedef enum { GATE_PASSED, GATE_TRIPPED, GATE_UNSURE } Verdict;

/* Judges the session's metric, and says why on standard error. An incomplete or empty profile
 * never passes. `allowed_growth` is a fraction. */
Verdict gate_judge(Session *session, double allowed_growth);

#endif
