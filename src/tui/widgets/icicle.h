/* An outline as rows of frames, with a cursor and a zoom. When two metrics are compared it is
 * drawn twice, in one order and with that one cursor and zoom. The root itself is not drawn. */
#ifndef TUI_WIDGETS_ICICLE_H
#define TUI_WIDGETS_ICICLE_H

#include "tui/views/view.h"
#include "tui/widgets/layout.h"

enum { ICICLE_PANES = 2 };

/* Starts zeroed, but for `grows_up`. */
typedef struct {
    bool grows_up;
    Outline *outline; /* NULL while detached. */
    FrameId cursor;
    bool on_block; /* The cursor means the block that starts with its frame. */
    FrameId trail; /* Where the cursor came up from, and goes down to again. */

    Zoom zoom;
    ARRAY(Zoom) earlier_zooms;
    bool zoomed_to_reveal;
    uint32_t scroll;       /* Rows hidden at the root's end. */
    bool scrolled_by_hand; /* The cursor may be out of sight. */

    Layout layouts[ICICLE_PANES];
    Canvas panes[ICICLE_PANES];
    int pane_count, active_pane;

    IdArray saved_cursor, saved_zoom;
} Icicle;

/* Takes over the outline, and returns to the place that was saved. */
void icicle_attach(Icicle *icicle, Outline *outline);
/* Saves the place and frees the outline. */
void icicle_detach(Icicle *icicle, Renaming renaming);
void icicle_free(Icicle *icicle);

/* Lays it out for one pane, or for two while the session compares metrics. */
void icicle_place(Icicle *icicle, Session *session, const Canvas *panes);
void icicle_draw(Icicle *icicle, Session *session, bool has_cursor);

/* Moves, scrolls, zooms and changes panes. False when there is no way on, or nothing to undo.
 * Only with `may_reach_root` does the cursor leave the first row for the root. */
bool icicle_act(Icicle *icicle, Action action, bool may_reach_root);
/* Puts the cursor on a frame, zooming as far as it takes to see it. */
void icicle_reveal(Icicle *icicle, FrameId frame);

/* True when the cursor's whole branch has none of a metric. Two tools may give the same function
 * different roots, and then it is the function that links their icicles, not the frame. */
bool icicle_is_foreign(const Icicle *icicle, MetricId metric);

typedef enum { CLICK_MISSED, CLICK_SELECTED, CLICK_REPEATED } Click;
Click icicle_click(Icicle *icicle, int x, int y);

/* NONE on a block. */
FunctionId icicle_function(const Icicle *icicle);
void icicle_describe(Icicle *icicle, Selection *selection, bool with_stack);

/* Paints one frame of an outline, as the icicle would. */
void icicle_paint(Canvas canvas, Session *session, const Outline *outline, FrameId frame,
                  MetricId metric, Role role);
/* Describes a frame of any outline. */
void outline_describe(const Outline *outline, FrameId frame, Selection *selection, bool with_stack);

#endif
