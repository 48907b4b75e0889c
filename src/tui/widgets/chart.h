/* A timeline on screen: the thread that is shown, the window of time, and a cursor on one frame.
 * Each column shows the stack that weighs most in it. chart_draw.h draws the thread's stacks, and
 * lanes.h all threads. */
#ifndef TUI_WIDGETS_CHART_H
#define TUI_WIDGETS_CHART_H

#include "model/tree/timeline_fold.h"
#include "tui/session.h"
#include "tui/widgets/time_window.h"

/* Starts zeroed. */
typedef struct {
    Timeline *timeline;
    StringId thread;
    bool chose_thread, is_zoomed, has_cursor;
    TimeWindow window;
    ARRAY(TimeSpan) earlier_spans;

    /* The cursor is on a row of its stack, or on the last frame of a line (timeline_fold.h). It
     * keeps either while it passes over shallower stacks. */
    uint32_t level;
    bool level_is_line;
    uint32_t scroll;
    Canvas overview, rows;

    /* The slice that stands for each column, and what they were picked for. */
    ARRAY(const Slice *) picks;
    TimeColumns picked_columns;
    PickScope scope;
    StackPicker *picker;

    TimelineFold fold;
    bool fold_is_current;
    IdArray zooms_at_opening; /* For each opened chain, the number of earlier spans by then. */

    uint32_t *match_rows; /* For chart_match_rows(). */
    uint32_t match_generation;
} Chart;

/* Takes over a timeline, and returns to the thread and the time that the last one showed. */
void chart_attach(Chart *chart, Timeline *timeline);
/* Frees the timeline, if there is one. */
void chart_detach(Chart *chart);
void chart_free(Chart *chart);

/* Shows the thread of this rank, and keeps to it from now on. */
void chart_choose_lane(Chart *chart, size_t rank);
void chart_set_scope(Chart *chart, PickScope scope);
/* Folds straight chains if the stacks are taller than this, unless the session unfolds them. */
void chart_fit(Chart *chart, const Session *session, int height);

/* The stack that a column shows, or ROOT. The cursor's column, if `cursor_x` is not -1, shows the
 * cursor's very moment, so that a short match is not missed. */
NodeId chart_stack_at(Chart *chart, int x, int cursor_x);

/* Moves the cursor to the column of this time, and there onto the slice that is drawn. */
void chart_point_at(Chart *chart, double time);
void chart_go_to_row(Chart *chart, uint32_t row);
void chart_go_to_line(Chart *chart, uint32_t line);

/* NULL and ROOT in a gap. */
const Slice *chart_cursor_slice(Chart *chart);
NodeId chart_cursor_stack(Chart *chart);
uint32_t chart_cursor_row(Chart *chart);
uint32_t chart_cursor_line(Chart *chart);
/* The function in a row of the cursor's stack, or NONE. */
FunctionId chart_function_in_row(Chart *chart, uint32_t row);
FunctionId chart_cursor_function(Chart *chart);
/* The cursor's column, or its whole slice when that is wider. */
TimeSpan chart_cursor_span(Chart *chart);
/* The time for which the cursor's frame stays on the stack. */
TimeSpan chart_cursor_extent(Chart *chart);

/* The time that the query keeps, which may be infinite. */
TimeSpan kept_range(const Session *session);

#endif
