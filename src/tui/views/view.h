/* What makes a view. The application draws the current one after every key, so its other
 * callbacks can rely on what the last drawing worked out. */
#ifndef TUI_VIEWS_VIEW_H
#define TUI_VIEWS_VIEW_H

#include "tui/actions.h"
#include "tui/renaming.h"
#include "tui/selection.h"
#include "tui/widgets/grid.h"

#include <stdio.h>

typedef struct {
    const char *name;
    const Hint *hints;
    const Hint *(*current_hints)(const void *state); /* Optional, for hints that change. */
    size_t state_size;                               /* The state starts zeroed. */

    void (*draw)(void *state, Session *session, Canvas canvas);
    /* False when the action means nothing here, which leaves it to the application. */
    bool (*act)(void *state, Session *session, Action action);
    /* Optional. Moves the focus to the view's other part, once Tab has been through the panes. */
    void (*switch_part)(void *state, Session *session);
    /* Takes the grid's coordinates. True when the click was on what was selected already. */
    bool (*click)(void *state, Session *session, int x, int y);
    void (*describe)(void *state, Session *session, Selection *selection, bool with_stack);
    /* Optional. False when there is nothing to print, with the cause. */
    bool (*can_print)(void *state, Session *session, Error *error);
    void (*print)(void *state, Session *session, FILE *out);
    /* The session's tree is about to go: let go of it, but remember the place. */
    void (*detach)(void *state, Renaming renaming);
    /* Frees what the state holds. */
    void (*release)(void *state);
} View;

extern const View flame_view, top_view, sandwich_view, tree_view, timeline_view, heap_view;

#endif
