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

/* The costs are the function's, or those of some of its frames or lines. */
Comparand change_figure(const Session *session, FunctionId function, const Cost *costs,
                        MetricId metric, bool inclusive);
bool change_is_noise(const Session *session, Comparand figure);
/* Neutral for noise. */
Swatch change_swatch(const Session *session, Comparand figure);
/* "+12.5%", "x2.4", "new", "gone" or "noise". */
Human change_size(const Session *session, Comparand figure);
/* "+-4.2%": the standard deviation between one side's runs. Empty when they do not vary. */
Human change_spread(const Session *session, Comparand figure, bool of_base);

/* The growth that is blamed on a function; empty unless it is a cause. */
Human change_caused(const Session *session, FunctionId function, MetricId metric);
/* Moves the causes to the front, and keeps the order of the rest. */
void change_put_causes_first(const Session *session, IdArray *functions);

#endif
