/* An outline as rows of frames, with a cursor and a zoom. When two metrics are compared it is
 * drawn twice, in one order and with that one cursor and zoom. The root itself is not drawn. */
#ifndef TUI_WIDGETS_ICICLE_H
#define TUI_WIDGETS_ICICLE_H

#include "tui/actions.h"
#include "tui/renaming.h"
#include "tui/selection.h"
#include "tui/widgets/layout.h"
#include "tui/widgets/spotlight.h"

enum { ICICLE_PANES = 2, NEVER_FOLD = -1 };

/* What Esc takes back: a zoom, or the opening of a folded chain. */
typedef struct {
    Zoom zoom;    /* As it was before. */
    Chain opened; /* Of ROOT, for a zoom. */
} IcicleStep;

/* Starts zeroed, but for `grows_up`. */
typedef struct {
    bool grows_up;
    Outline *outline; /* NULL while detached. */
    FrameId cursor;
    bool on_block; /* The cursor means the block that starts with its frame. */
    FrameId trail; /* Where the cursor came up from, and goes down to again. */

    Zoom zoom;
    ARRAY(IcicleStep) steps;
    bool zoomed_to_reveal;
    uint32_t scroll;       /* Rows hidden at the root's end. */
    bool scrolled_by_hand; /* The cursor may be out of sight. */

    Folding folding;
    Spotlight spotlight;
    Layout layouts[ICICLE_PANES];
    Layout unfolded[ICICLE_PANES]; /* Only to tell whether folding is needed. */
    Canvas panes[ICICLE_PANES];
    int pane_count, active_pane;

    IdArray saved_cursor, saved_zoom, saved_open_first, saved_open_last;
    SteadyOrder steady_order;
} Icicle;

/* Takes over the outline, and returns to the place that was saved. */
void icicle_attach(Icicle *icicle, Outline *outline);
/* Saves the place and frees the outline. */
void icicle_detach(Icicle *icicle, Renaming renaming);
void icicle_free(Icicle *icicle);

/* Lays it out for one pane, or for two while the session compares metrics. Chains are folded if it
 * would otherwise need more than `rows`, unless that is NEVER_FOLD. */
void icicle_place(Icicle *icicle, Session *session, const Canvas *panes, int rows);
/* The rows that the deeper pane needs, counted up to `most`. */
int icicle_rows(Icicle *icicle, int most);
/* The same if nothing were folded, in panes as wide as these. */
int icicle_unfolded_rows(Icicle *icicle, const Session *session, const Canvas *panes, int most);
/* The rows down to the last that has room for a name. */
int icicle_named_rows(Icicle *icicle, int most);
/* The rows of ancestors that a zoom scrolls out of sight. */
uint32_t icicle_rows_above_zoom(Icicle *icicle);
/* Lights up the `chosen` function, or with NONE, the matches of any search. */
void icicle_draw(Icicle *icicle, Session *session, bool has_cursor, FunctionId chosen);

/* Moves, scrolls, zooms and changes panes. False when there is no way on, or nothing to undo.
 * Only with `may_reach_root` does the cursor leave the first row for the root. */
bool icicle_act(Icicle *icicle, Action action, bool may_reach_root);
/* True when the cursor is on a folded row that is wide enough to be read once it is open. */
bool icicle_can_unfold(Icicle *icicle);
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

/* The rest is private to the files of the icicle. */

/* The layout of a pane, brought up to date with the zoom and the folding. */
Layout *icicle_layout(Icicle *icicle, int pane);

static inline Layout *icicle_active_layout(Icicle *icicle)
{
    return icicle_layout(icicle, icicle->active_pane);
}

/* Boxes go by their index in the active layout. */
uint32_t icicle_cursor_box(Icicle *icicle);
void icicle_move_to_box(Icicle *icicle, uint32_t index);
/* The part of icicle_act() that moves and scrolls. */
bool icicle_move(Icicle *icicle, Action action, bool may_reach_root);

#endif
