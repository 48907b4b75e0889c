/* The terminal, through curses, which stays behind this header. There is one, so its state is
 * global. While it is open, every way out of the program restores it: signals, crashes and fatal().
 */
#ifndef TUI_TERMINAL_TERMINAL_H
#define TUI_TERMINAL_TERMINAL_H

#include "base/error.h"
#include "tui/actions.h"
#include "tui/widgets/grid.h"

bool terminal_open(Error *error);
void terminal_close(void);
bool terminal_is_open(void);

/* True while another program, such as sudo in the same pipeline, reads a password. */
bool terminal_is_taken(void);

void terminal_size(int *width, int *height);
/* Sends only what changed. */
void terminal_show(const Grid *grid);
/* What was last shown, for the caller to free. */
Grid terminal_screenshot(void);
void terminal_repaint(void);

typedef enum {
    WAKE_TIMEOUT,
    WAKE_EVENT,
    WAKE_RESIZE,
    WAKE_DATA,
    WAKE_HANGUP,
} Wake;

/* Sleeps until there is an event, `fd` is readable, or the time is up. Either may be -1. */
Wake terminal_wait(int fd, int milliseconds, Event *event);

/* Asks the terminal to set the clipboard (OSC 52). It gives no answer. */
void terminal_copy(Text text);

/* Hands the terminal to a program and waits for it. Returns its exit status, or -1. */
int terminal_run(char *const *arguments);

#endif
