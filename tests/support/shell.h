/* Runs the real program from a shell's command line, in which `flametop` is the one just built and
 * $T is the test's own directory. All that these functions return is freed when the test ends. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "support/fixture.h"

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* Off a terminal, with empty standard input. */
Outcome shell(const char *command);
/* The output of a command that must succeed. */
const char *output_of(const char *command);

/* Becomes the shell. For a child process, after shell_prepare() in its parent. */
void shell_prepare(void);
_Noreturn void shell_exec(const char *command);

#endif
