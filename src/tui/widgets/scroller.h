/* A cursor in a list that is longer than its window. */
#ifndef TUI_WIDGETS_SCROLLER_H
#define TUI_WIDGETS_SCROLLER_H

#include "tui/actions.h"
#include "tui/widgets/grid.h"

/* Starts zeroed. */
typedef struct {
    size_t cursor, top;
    size_t count;
    Canvas window; /* As last shown. */
} Scroller;

/* Brings the cursor into the list and the window onto the cursor. A jump lands in the middle. */
void scroller_show(Scroller *scroller, size_t count, Canvas window);
/* False for an action that moves no list. */
bool scroller_act(Scroller *scroller, Action action);
/* The same for a text without a cursor, in which every move scrolls. */
bool scroller_scroll(Scroller *scroller, Action action);
/* The row at the grid's coordinates, or NONE. */
uint32_t scroller_row_at(const Scroller *scroller, int x, int y);

/* One past the last row in the window. */
static inline size_t scroller_end(const Scroller *scroller)
{
    return MIN(scroller->count, scroller->top + (size_t)scroller->window.height);
}

static inline Canvas scroller_row(const Scroller *scroller, size_t row)
{
    return canvas_part(scroller->window, 0, (int)(row - scroller->top), scroller->window.width, 1);
}

#endif
