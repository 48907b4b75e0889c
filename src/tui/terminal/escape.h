/* Control sequences that terminfo does not describe. Part of the terminal back end. */
#ifndef TUI_TERMINAL_ESCAPE_H
#define TUI_TERMINAL_ESCAPE_H

#include "base/text.h"

/* Appends what switches the marking of pasted text, and optionally mouse reports, on or off. */
void escape_input_modes(Buffer *into, bool on, bool with_mouse);
/* Appends what asks the terminal to set its clipboard (OSC 52).
 * Where it is not known whether GNU screen or tmux reads this, it ends by asking, and `for_tmux`
 * gets what to send if tmux answers. */
void escape_copy(Buffer *into, Buffer *for_tmux, Text text);

#endif
