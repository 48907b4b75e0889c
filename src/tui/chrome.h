/* The lines around a view: the title and metrics, the tabs, the filters, and the hints. */
#ifndef TUI_CHROME_H
#define TUI_CHROME_H

#include "tui/views/view.h"

/* Where things were drawn, for the mouse. */
typedef struct {
    Canvas tabs[VIEW_COUNT];
    Canvas metrics[METRIC_LIMIT];
} Chrome;

extern const View *const views[VIEW_COUNT];

/* True when the profile lacks what the view is made for. */
bool view_is_empty(const Session *session, ViewId view);

/* Cuts what it needs off the top. `activity`, if not NULL, says that a load is under way. */
void chrome_draw_top(Chrome *chrome, Session *session, const char *activity, Canvas *screen);

/* Covers the bottom line, and a few above it if need be: a message ends with its cause. */
void chrome_draw_message(Canvas screen, Text message);

/* As many hints as fit, those of `first` ahead of those of `then`, with room kept for `last`.
 * Any list may be NULL. */
void chrome_draw_hints(Canvas row, const Hint *first, const Hint *then, const Hint *last);

#endif
