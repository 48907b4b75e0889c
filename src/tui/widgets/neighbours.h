/* The direct callers and callees of a sandwich's subject, as two lists. They name what the icicles
 * have no room to, as when a function is called from hundreds of places. */
#ifndef TUI_WIDGETS_NEIGHBOURS_H
#define TUI_WIDGETS_NEIGHBOURS_H

#include "model/tree/outline.h"
#include "tui/session.h"
#include "tui/widgets/grid.h"

/* Starts zeroed, which shows nothing. */
typedef struct {
    Canvas rows; /* As last drawn. */
    IdArray frames;
} NeighbourList;

/* Lists the children of the outline's root beneath a caption, in the outline's order. */
void neighbours_draw(NeighbourList *list, Session *session, Outline *outline, Canvas canvas);
/* The frame at the grid's coordinates, or NONE. */
FrameId neighbours_frame_at(const NeighbourList *list, int x, int y);
/* Also for when the list is not shown. */
void neighbours_free(NeighbourList *list);

#endif
