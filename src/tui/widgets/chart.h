/* A timeline as rows of frames, with a cursor. Each column shows one moment. */
#ifndef TUI_WIDGETS_CHART_H
#define TUI_WIDGETS_CHART_H

#include "tui/session.h"
#include "tui/widgets/time_window.h"

/* Starts zeroed. */
typedef struct {
    Timeline *timeline;
    bool is_attached;
    StringId thread;
    bool chose_thread, is_zoomed;
    TimeWindow window;
    ARRAY(TimeSpan) earlier_spans;
    uint32_t depth, scroll; /* Both count from 0 at the outermost frame. */
    FunctionId seen_selected;

    IdArray stack; /* The nodes at the cursor, outermost first. */
    IdArray cells; /* The node drawn in each cell of `rows`, or ROOT. */
    Canvas overview, rows;
} Chart;

const Slice *chart_cursor_slice(const Chart *chart);
uint32_t chart_cursor_depth(const Chart *chart);
NodeId chart_cursor_node(const Chart *chart);
FunctionId chart_cursor_function(const Chart *chart);
/* Moves to the next stretch, in either direction and round again, that has a frame of `function`;
 * or with NONE, of a search match. */
void chart_seek(Chart *chart, const Session *session, FunctionId function, int step, bool may_stay);
TimeSpan kept_range(const Session *session);
void chart_draw_rows(Chart *chart, Session *session, int cursor_x);
/* Draws all that lies above the frames. `cursor_x` may be -1. */
void chart_draw_heading(Chart *chart, const Session *session, Canvas *canvas, int cursor_x);
/* The cursor's column, or its whole slice when that is wider. */
TimeSpan chart_cursor_span(const Chart *chart);
TimeSpan chart_cursor_extent(const Chart *chart);

#endif
