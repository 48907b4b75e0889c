/* The terminal device beneath curses: its modes, and the signals that must put them back. */
#ifndef TUI_TERMINAL_TTY_H
#define TUI_TERMINAL_TTY_H

#include <stdbool.h>
#include <stdio.h>

/* Where keys come from: the controlling terminal, since standard input may carry the profile.
 * NULL when there is none. */
FILE *tty_keyboard(void);

/* Remembers the keyboard's modes, and from now on restores them on a fatal signal or fatal(). */
void tty_guard(void);
void tty_unguard(void);
/* What to send on such an exit, to leave the full screen. It must outlive the guard. */
void tty_set_restore_sequence(const char *sequence);

/* Readable after a resize or Ctrl-Z. */
int tty_signal_fd(void);
/* The next of those signals, or 0. */
int tty_take_signal(void);
/* Stops the process as Ctrl-Z does, and returns when it is in the foreground again. */
void tty_stop(void);

/* Runs a program on the terminal, leaving Ctrl-C to it. Returns its exit status, or -1. */
int tty_run(char *const *arguments);

#endif
