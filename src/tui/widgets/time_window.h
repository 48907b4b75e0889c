/* The stretch of a timeline that is on screen, and the cursor within it. */
#ifndef TUI_WIDGETS_TIME_WINDOW_H
#define TUI_WIDGETS_TIME_WINDOW_H

#include "model/tree/timeline_pick.h"
#include "report/units.h"
#include "tui/actions.h"
#include "tui/widgets/grid.h"

typedef struct {
    double from, to;
} TimeSpan;

typedef struct {
    TimeSpan span;
    double cursor;
    int width;
    TimeSpan whole; /* All that there is to show. */
    double origin;  /* The time that is shown as 0. */
    SeriesClock clock;
} TimeWindow;

/* Moves to this span, or the nearest one within the whole, and brings the cursor along. */
void window_show(TimeWindow *window, TimeSpan span);
/* Zooms about the cursor, or pans with it. False for any other action. */
bool window_act(TimeWindow *window, Action action);
/* Moves the cursor, and the span with it if it must. */
void window_move_cursor(TimeWindow *window, double time);

static inline bool window_is_zoomed(const TimeWindow *window)
{
    return window->span.from > window->whole.from || window->span.to < window->whole.to;
}

static inline TimeColumns window_columns(const TimeWindow *window)
{
    return (TimeColumns){window->span.from, window->span.to, (size_t)MAX(window->width, 1)};
}

TimeSpan window_column(const TimeWindow *window, int x);
int window_x(const TimeWindow *window, double time);

/* A time since the origin, with the digits that `precision` calls for. */
Human window_time(const TimeWindow *window, double time, double precision);

/* The activity of the shown thread over the whole timeline, with the window marked on it. */
void window_draw_overview(const TimeWindow *window, const Timeline *timeline, Canvas canvas);
/* Times, and a mark at `cursor_x`, which may be -1. */
void window_draw_axis(const TimeWindow *window, Canvas canvas, int cursor_x);

#endif
