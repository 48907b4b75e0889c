/* Turns what curses reads into events. Part of the terminal back end. */
#ifndef TUI_TERMINAL_KEYBOARD_H
#define TUI_TERMINAL_KEYBOARD_H

#include "tui/actions.h"

/* Call once curses has started. */
void keyboard_start(void);
/* Never waits. False when nothing has been typed. */
bool keyboard_read(Event *event);
/* True once after tmux has answered the question of what the terminal is. */
bool keyboard_heard_tmux(void);

#endif
