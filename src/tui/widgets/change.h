/* The figures of a comparison, in numbers and in words. */
#ifndef TUI_WIDGETS_CHANGE_H
#define TUI_WIDGETS_CHANGE_H

#include "report/units.h"
#include "tui/session.h"

/* As values or as shares, whichever the user compares by. */
Change change_of(const Session *session, const Cost *costs, MetricId metric, bool inclusive);
/* "+1.20 s", or by share, in percentage points, "+3.5pt". */
Human change_text(const Session *session, Change change, MetricId metric);

Human change_in_points(double difference);

#endif
