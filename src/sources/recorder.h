/* Profiles a program with the installed perf, whose recording is read as it arrives. */
#ifndef SOURCES_RECORDER_H
#define SOURCES_RECORDER_H

#include "parsers/load.h"
#include "sources/console.h"

#include <sys/types.h>

typedef struct {
    const char *name;     /* For messages. */
    const Paths *command; /* What to run, unless there is a `pid` to attach to. */
    pid_t pid;
    int input;         /* The command's standard input, or -1. */
    double seconds;    /* 0 records to the end. */
    bool must_succeed; /* The profile of a command that fails is marked as incomplete. */
    Console *console;
} Recorder;

/* The console gets the recording, and how the program ended.
 * `watcher` may be NULL. NULL on failure, with what to install or set in the error. */
Profile *recorder_run(const Recorder *recorder, const Watcher *watcher, Error *error);

#endif
