/* What keys do to a chart. Those that return a bool return false for any other action. */
#ifndef TUI_WIDGETS_CHART_KEYS_H
#define TUI_WIDGETS_CHART_KEYS_H

#include "tui/actions.h"
#include "tui/widgets/chart.h"

/* Moves the cursor to the next column or slice. */
void chart_step(Chart *chart, bool later);
/* Moves it up or down its stack. */
bool chart_change_line(Chart *chart, Action action);
/* Zooms and pans. ACTION_OPEN fits the cursor's frame to the screen. */
bool chart_change_span(Chart *chart, Action action);
/* ACTION_OPEN opens the chain that has the cursor, unless it is narrow enough to want a zoom first.
 * ACTION_BACK folds the last one again, unless a later zoom is to be undone first. */
bool chart_change_chain(Chart *chart, Action action);
/* Adds a time range to the query, for ACTION_RANGE_START, _END or _VISIBLE. */
void chart_keep_range(Chart *chart, Session *session, Action action);

#endif
