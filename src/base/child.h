/* Another program, run without a shell, whose output is read. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include "base/text.h"

#include <sys/types.h>

/* Descriptors for a program's standard streams; -1 is /dev/null. */
typedef struct {
    int input, output, messages;
} Streams;

/* Starts a program in a session of its own, away from the terminal, and with no signal ignored. It
 * is looked for on PATH, and the arguments end in NULL. Returns 0 or an error number. */
int child_spawn(pid_t *pid, const char *const *arguments, Streams streams);

typedef struct {
    pid_t pid;
    int output;   /* A pipe from its standard output. */
    int messages; /* Its standard error: a file in memory, which never fills up and stalls it. */
} Child;

/* As child_spawn(). Whatever it returns, close the child. */
int child_start(Child *child, const char *const *arguments);
/* Returns the status of waitpid(). */
int child_wait(const Child *child);
void child_close(Child *child);

/* Appends all of its output. False, with the child killed, on being cancelled (base/cancel.h) or
 * when there is more than `limit`. */
bool child_read_all(const Child *child, Buffer *into, size_t limit);
/* The last line that it wrote to standard error and that holds `part`; empty if none does. */
Text child_last_message(const Child *child, const char *part, Buffer *storage);

#endif
