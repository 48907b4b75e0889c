/* What a view's cursor is on, for the details beneath it and for the keys that act on it. */
#ifndef TUI_SELECTION_H
#define TUI_SELECTION_H

#include "model/tree/outline.h"
#include "tui/session.h"

typedef struct {
    FunctionId function;  /* NONE on nothing, or on several frames. */
    uint32_t frame_count; /* Above 1 on a block of narrow frames. */
    Cost costs[COLUMN_LIMIT];
    bool is_caller; /* The totals are what reaches a callee through it, and self means nothing. */
    IdArray stack;  /* Outermost first; filled only when asked for. The caller frees it. */
    char note[80];  /* Anything else worth a place in the details. */
} Selection;

/* Selects a function as a whole, with the figures of all its calls. */
void select_function(Selection *selection, Session *session, FunctionId function);
/* Selects one frame of an outline. */
void select_frame(Selection *selection, const Outline *outline, FrameId frame, bool with_stack);

/* Adds a frame's figures to those of the selection. */
void selection_add_costs(Selection *selection, const Outline *outline, FrameId frame);
/* Notes that the selection is on a folded row. */
void selection_note_folded(Selection *selection);

#endif
