/* All threads of a chart at once, a row each, beneath a graph of how many of them are busy. The
 * window of time and the cursor are the chart's, and the cursor's lane is the chart's thread. */
#ifndef TUI_WIDGETS_LANES_H
#define TUI_WIDGETS_LANES_H

#include "tui/widgets/chart.h"
#include "tui/widgets/scroller.h"

typedef struct {
    NodeId frame; /* ROOT where the thread does nothing. */
    uint32_t row; /* Of that frame in its stack. */
    double load;
} LaneCell;

typedef struct {
    int width;                       /* Of the longest; 0 until it is needed. */
    size_t shared_start, shared_end; /* The bytes that all names have alike. */
} LaneNames;

/* What the cells depend on. */
typedef struct {
    TimeColumns columns;
    uint32_t search_generation;
} LanesKey;

/* Starts zeroed. */
typedef struct {
    Scroller scroller;
    Canvas graph, cells;
    LaneNames names;

    /* Kept between drawings, so that a move works out only the lanes that come into sight. */
    LanesKey key;
    ARRAY(double) load;          /* Of all lanes, for each column. */
    ARRAY(const Lane *) known;   /* Lane i is kept in place i, modulo their number. */
    ARRAY(LaneCell) known_cells; /* A row for each place. */
} Lanes;

/* Call it when the chart's timeline goes, or its lanes change their order. */
void lanes_forget(Lanes *lanes);
void lanes_free(Lanes *lanes);

/* The columns that the threads' names leave for time. The chart's window must have this width
 * for the two below. */
int lanes_width(Lanes *lanes, const Chart *chart, int canvas_width);
/* Returns the rows that it did not need. With a `cursor_x` of -1 it starts at the first lane. */
Canvas lanes_draw(Lanes *lanes, Chart *chart, Session *session, Canvas canvas, int cursor_x);
/* Puts the chart's cursor on the frame that its lane shows there. */
void lanes_settle_cursor(Lanes *lanes, Chart *chart, const Session *session);

/* The height at which this many lanes just fit. */
int lanes_height(int count);

#endif
