/* The functions that stand out in an icicle: a search's matches, or one function that the user has
 * chosen. It also knows where they are inside what is too narrow or too deep to draw. */
#ifndef TUI_WIDGETS_SPOTLIGHT_H
#define TUI_WIDGETS_SPOTLIGHT_H

#include "model/tree/chain.h"
#include "tui/session.h"

/* Starts zeroed, and is freed when the tree changes. */
typedef struct {
    bool *is_lit;      /* By function; NULL when nothing stands out. */
    FunctionId chosen; /* NONE for a search. */
    uint32_t search_generation;
    IdArray nodes; /* Those of the lit functions, in order. */
} Spotlight;

/* Lights up a function, or with NONE, the search's matches. */
void spotlight_aim(Spotlight *spotlight, const Session *session, FunctionId chosen);
void spotlight_free(Spotlight *spotlight);

/* The width, in units of the metric, of the lit frames from `frame` down, but for those from
 * `except` down, which may be NONE. Only a whole tree, top down, is searched beneath the frame. */
double spotlight_width(const Spotlight *spotlight, const Outline *outline, FrameId frame,
                       FrameId except, MetricId metric);

#endif
