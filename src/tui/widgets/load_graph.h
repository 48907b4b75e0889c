/* How many threads are busy in each column of time; for a metric that is not time, how much of it
 * falls there. */
#ifndef TUI_WIDGETS_LOAD_GRAPH_H
#define TUI_WIDGETS_LOAD_GRAPH_H

#include "tui/widgets/time_window.h"

/* `load` has the weight of all threads for each of the window's columns. */
typedef struct {
    const Timeline *timeline;
    const TimeWindow *window;
    const double *load;
} LoadGraph;

/* Draws the bars at the canvas's right, a column for each of the window's, and their scale in what
 * is left of it. */
void load_graph_draw(const LoadGraph *graph, Canvas canvas);
/* Writes the mean, and unless `cursor_x` is -1, the figure in that column. */
void load_graph_describe(const LoadGraph *graph, Canvas *caption, int cursor_x);

#endif
