/* The functions that stand out in an icicle: the one that is chosen in a list, or a search's
 * matches. They light up also where their frames are too narrow or too deep to be drawn. */
#ifndef TUI_WIDGETS_SPOTLIGHT_H
#define TUI_WIDGETS_SPOTLIGHT_H

#include "model/tree/chain.h"
#include "tui/session.h"
#include "tui/widgets/grid.h"

/* Starts zeroed, and is freed when the tree changes. */
typedef struct {
    bool *is_lit;      /* By function; NULL when nothing stands out. */
    FunctionId chosen; /* NONE for a search. */
    uint32_t search_generation;
    IdArray nodes; /* Those of the lit functions, in order. */

    /* All nodes in order of function, and where each function's begin. With these, a move to
     * another function needs no pass over the tree. They are empty until one is chosen. */
    IdArray nodes_by_function, function_starts;
} Spotlight;

/* Lights up a function, or with NONE, the search's matches. */
void spotlight_aim(Spotlight *spotlight, const Session *session, FunctionId chosen);
void spotlight_free(Spotlight *spotlight);

/* The width, in units of the metric, of the lit frames from `frame` down, but for those from
 * `except` down, which may be NONE. Only a whole tree, top down, is searched beneath the frame. */
double spotlight_width(const Spotlight *spotlight, const Outline *outline, FrameId frame,
                       FrameId except, MetricId metric);

/* The cells of a box that hides lit frames, and the columns that those frames would fill. */
typedef struct {
    Canvas cells;
    double columns;
} HiddenLight;

typedef ARRAY(HiddenLight) HiddenLights;

/* Lights as many cells as the hidden frames would fill together, and at least one. Most places hold
 * a fraction of a cell, and those that hold the largest get a whole one. Changes `places`. */
void spotlight_draw_hidden(const Spotlight *spotlight, HiddenLights *places);

#endif
