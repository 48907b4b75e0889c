/* Stand-ins for the programs that flametop runs, and waits for the processes that it starts. */
#ifndef TESTS_SUPPORT_PROGRAMS_H
#define TESTS_SUPPORT_PROGRAMS_H

#include "support/shell.h"

#include <sys/types.h>

/* Puts a perf in $T/bin that runs these shell commands for `perf record`. They find the program
 * to record in "$@", and perf's own options in $T/options. A command line takes it with
 * WITH_FAKE_PERF. */
void fake_perf(const char *commands);
#define WITH_FAKE_PERF "PATH=$T/bin:$PATH; "

/* Waits for a line in a file of the test's directory, and returns the number on it. */
pid_t await_pid(const char *name);
/* False for a zombie too, since nobody may be there to reap an orphan. */
bool is_alive(pid_t pid);
void await_death(pid_t pid);

#endif
