/* A program that a source runs, with all that it starts. They get a session of their own, so they
 * cannot touch the screen and can be stopped together. They do not outlive flametop, however it
 * ends. */
#ifndef SOURCES_PROCESS_H
#define SOURCES_PROCESS_H

#include "base/job.h"
#include "model/progress.h"
#include "sources/console.h"

#include <sys/types.h>

typedef struct {
    /* For the caller to fill in. */
    const char *const *arguments; /* They end in NULL. */
    int input;                    /* A descriptor, or -1 for none. */
    int output;                   /* A descriptor, which stays the caller's. */
    Console *console;             /* Gets its standard error, and can stop it. */
    const char *noise;            /* Optional: the start of messages that are left out. */
    double seconds;               /* It is stopped after so long; 0 for never. */

    /* Set by process_end(). */
    int status;       /* As waitpid() gives it. */
    bool was_stopped; /* By the time limit or the console. */

    /* Private. */
    pid_t pid, guard;
    int messages, lifeline;
    Job supervisor;
} Process;

/* Returns 0 or an error number. After success, the process must not move until process_end(). */
int process_start(Process *process);
/* Waits for it to exit, and keeps the watcher informed, if there is one. False if that cancels. */
bool process_await(const Process *process, const char *name, const Watcher *watcher);
/* Stops whatever still runs. */
void process_end(Process *process);

/* Completes "NAME ...": "exited with status 3", "was killed by signal 11 (...)". The caller frees
 * it. */
char *process_describe_end(const Process *process);
/* Reports that it failed, with the last thing that it said. Returns false. */
bool process_fail(const Process *process, const char *name, Error *error);

/* A pipe that other programs do not inherit, and roomy enough for its writer to run ahead. */
void open_pipe(int ends[2]);
/* A file without a name, which other programs do not inherit; or NULL. */
FILE *open_temporary_file(void);

#endif
