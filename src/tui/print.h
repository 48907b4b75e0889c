/* A view as text, for --print and for saving from the screen. */
#ifndef TUI_PRINT_H
#define TUI_PRINT_H

#include "tui/views/view.h"

/* Writes a line about the profile, then the session's view from `state`, or with NULL from a
 * fresh start. False when the view has nothing to show. */
bool print_view(Session *session, void *state, PrintSize size, FILE *out, Error *error);

/* Writes a grid in ASCII, down to its last row that is not empty. */
void print_grid(const Grid *grid, FILE *out);

/* How many rows of frames to print. */
int print_depth(const Session *session);

#endif
