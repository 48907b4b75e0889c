/* The stretch of a timeline that is on screen, and the cursor within it. */
#ifndef TUI_WIDGETS_TIME_WINDOW_H
#define TUI_WIDGETS_TIME_WINDOW_H

#include "model/tree/timeline.h"
#include "report/units.h"
#include "tui/widgets/grid.h"

typedef struct {
    double from, to;
} TimeSpan;

typedef struct {
    TimeSpan span;
    double cursor;
    int width;
} TimeWindow;

/* Moves to this span, or the nearest one within the timeline, and brings the cursor along. */
void window_show(TimeWindow *window, const Timeline *timeline, TimeSpan span);
/* Scales the span about the cursor. */
void window_zoom(TimeWindow *window, const Timeline *timeline, double factor);
/* Moves the span and the cursor by a part of the span. */
void window_pan(TimeWindow *window, const Timeline *timeline, double part);
/* Moves the cursor, and the span with it if it must. */
void window_move_cursor(TimeWindow *window, const Timeline *timeline, double time);

TimeSpan window_column(const TimeWindow *window, int x);
int window_x(const TimeWindow *window, double time);

/* A time since the timeline's origin, with the digits that `precision` calls for. */
Human timeline_time(const Timeline *timeline, double time, double precision);

/* The activity of the whole timeline, with the window marked on it. */
void window_draw_overview(const TimeWindow *window, const Timeline *timeline, Canvas canvas);
/* Times, and a mark at `cursor_x`, which may be -1. */
void window_draw_axis(const TimeWindow *window, const Timeline *timeline, Canvas canvas,
                      int cursor_x);

#endif
