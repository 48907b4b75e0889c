/* Finds a description of the terminal, wherever flametop was copied to. Part of the back end. */
#ifndef TUI_TERMINAL_TERMINFO_H
#define TUI_TERMINAL_TERMINFO_H

#include "base/text.h"

#include <curses.h>

/* Starts curses for $TERM, from the machine's terminfo or else from a few built-in entries.
 * A terminal that neither knows is taken for an xterm. NULL on failure. */
SCREEN *terminfo_start(FILE *screen, FILE *keyboard);

bool terminfo_has(const char *capability);
/* Appends what takes the terminal from any state of ours back to the shell's. */
void terminfo_append_reset(Buffer *into);

#endif
