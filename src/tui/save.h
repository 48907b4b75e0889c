/* Writes what is on screen to a file. */
#ifndef TUI_SAVE_H
#define TUI_SAVE_H

#include "tui/session.h"

/* Replaces the `~` of `~/name` with the home directory, as a shell does. */
void expand_home(Buffer *path);

/* The path's extension picks an export; any other gets the view, from its `state`, as text. A
 * write that fails or is cancelled leaves the file as it was. */
bool save_view(Session *session, void *state, int width, const char *path, Error *error);

#endif
