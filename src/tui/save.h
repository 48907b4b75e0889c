/* Writes what is on screen to a file. */
#ifndef TUI_SAVE_H
#define TUI_SAVE_H

#include "tui/session.h"

/* The path's extension picks an export; any other gets the view, from its `state`, as text. */
bool save_view(Session *session, void *state, int width, const char *path, Error *error);

#endif
