/* What a comparison found, in the words that the gate and the Markdown report share. Each function
 * appends to a buffer, and leaves the profile's names as they are. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "model/tree/verdict.h"

/* "cpu went from 1.50 s to 1.63 s (+8.4%), above the limit of +5%" */
void findings_verdict(Buffer *into, const CallTree *tree, const Verdict *verdict);
/* The runs, and how large a change noise could explain; nothing for single runs of an exact metric.
 */
void findings_margin(Buffer *into, const Margin *margin);
/* How many runs would settle a verdict; nothing when there are enough. */
void findings_advice(Buffer *into, const Verdict *verdict);

/* The nearest callers of a node, outermost first: "... > serve > search". */
void findings_path(Buffer *into, const CallTree *tree, NodeId node);
/* "main.go:44": the line that grew most, or else where the function is; nothing without a file. */
void findings_place(Buffer *into, const CallTree *tree, const Cause *cause, MetricId metric);
/* "regexp.MustCompile +87 ms, itself +10 ms"; nothing when it all lies in the cause itself. */
void findings_parts(Buffer *into, const CallTree *tree, const Cause *cause, MetricId metric);

/* "main.go:43", or without a file the module. */
void findings_location(Buffer *into, const Symbols *symbols, FunctionId function);

#endif
