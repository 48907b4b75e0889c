/* A timeline as rows of frames, with a cursor. Each column shows what weighs most in it. */
#ifndef TUI_WIDGETS_CHART_H
#define TUI_WIDGETS_CHART_H

#include "tui/session.h"
#include "tui/views/follower.h"
#include "tui/widgets/time_window.h"

/* Starts zeroed. */
typedef struct {
    Timeline *timeline;
    bool is_attached, has_cursor;
    StringId thread;
    bool chose_thread, is_zoomed;
    TimeWindow window;
    ARRAY(TimeSpan) earlier_spans;
    uint32_t row, scroll; /* The cursor keeps its row while it passes over shallower stacks. */
    Follower follower;
    Canvas overview, rows;

    /* The slice that stands for each column, and what they were picked for. */
    ARRAY(const Slice *) picks;
    TimeSpan picked_span;
} Chart;

/* Shows another thread of the timeline, and keeps to it from now on. */
void chart_choose_thread(Chart *chart, StringId thread);
/* Moves the cursor to the column of this time, and there onto the slice that is drawn. */
void chart_point_at(Chart *chart, double time);

/* NULL in a gap. */
const Slice *chart_cursor_slice(Chart *chart);
/* The number of frames in the cursor's column. */
uint32_t chart_cursor_depth(Chart *chart);
uint32_t chart_cursor_row(Chart *chart);
/* The function in a row of the cursor's column, or NONE. */
FunctionId chart_function_in_row(Chart *chart, uint32_t row);
FunctionId chart_cursor_function(Chart *chart);
/* Moves to the next stretch, in either direction and round again, that has a frame of `function`;
 * or with NONE, of a search match. */
void chart_seek(Chart *chart, const Session *session, FunctionId function, int step, bool may_stay);
TimeSpan kept_range(const Session *session);
/* `cursor_x` may be -1, here and below. */
void chart_draw_rows(Chart *chart, Session *session, int cursor_x);
/* Draws all that lies above the frames. */
void chart_draw_heading(Chart *chart, const Session *session, Canvas *canvas, int cursor_x);
/* The cursor's column, or its whole slice when that is wider. */
TimeSpan chart_cursor_span(Chart *chart);
TimeSpan chart_cursor_extent(Chart *chart);

#endif
