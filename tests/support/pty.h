/* The real program on a pseudo-terminal. Nothing here sleeps: what never comes is left to the
 * test's time limit. */
#ifndef TESTS_SUPPORT_PTY_H
#define TESTS_SUPPORT_PTY_H

#include "support/shell.h"

#include <termios.h>

typedef struct {
    int master;
    pid_t child;
    struct termios first_modes;
    Buffer output; /* Since the last key. */
} Pty;

/* Runs a command line as support/shell.h does, on an xterm of 24 rows. */
Pty *pty_start(int width, const char *command);
/* Returns twice, as fork() does. The child has `child` 0, and must end with _exit(). */
Pty *pty_fork(int width);
void pty_type(Pty *pty, const char *bytes);
/* Reads until the output holds this text. */
void pty_expect(Pty *pty, const char *text);
/* Types the keys, then has the screen repainted until it shows this text. */
void pty_await(Pty *pty, const char *keys, const char *text);
/* Types `q`, after which the program must succeed. */
void pty_quit(Pty *pty);
/* Reads until the process, which must have exec'd the program, has nothing left to do. */
void pty_settle(Pty *pty);
/* Reads to the end, and returns the status as waitpid() gives it. */
int pty_finish(Pty *pty);
/* A field of the process's /proc status, such as "State". */
const char *pty_process_field(const Pty *pty, const char *name);

#endif
