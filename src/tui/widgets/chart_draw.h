/* Draws the stacks of a chart's thread. A `cursor_x` of -1 leaves the cursor out. */
#ifndef TUI_WIDGETS_CHART_DRAW_H
#define TUI_WIDGETS_CHART_DRAW_H

#include "tui/widgets/chart.h"

/* The thread's name, on a rule. */
void chart_draw_caption(const Chart *chart, Canvas row);
/* The frames alone, in a canvas as wide as the window. They fold, and scroll to the cursor;
 * without one, as in print, they do neither. */
void chart_draw_frames(Chart *chart, Session *session, Canvas canvas, int cursor_x);
/* Both of those, with an overview and an axis between them. */
void chart_draw(Chart *chart, Session *session, Canvas canvas, int cursor_x);

/* Fades the frames in the columns that the time range leaves out. */
void chart_fade_unkept(const Chart *chart, const Session *session, Canvas rows);

enum { CHART_HEADING_ROWS = 3 };

#endif
