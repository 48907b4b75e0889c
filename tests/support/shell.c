#include "support/shell.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

void shell_prepare(void)
{
    const char *build = keep_string(realpath(BUILD_DIRECTORY, NULL));
    setenv("PATH", keep_string(string_format("%s:%s", build, getenv("PATH"))), true);
    setenv("T", scratch_file(".", NULL), true);
}

void shell_exec(const char *command)
{
    /* A suite that runs in the background has inherited some as ignored. */
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    execl("/bin/sh", "sh", "-c", command, NULL);
    abort();
}

static const char *contents_of(FILE *file)
{
    const size_t size = (size_t)lseek(fileno(file), 0, SEEK_END);
    char *text = keep(NEW(char, size + 1), free);
    ck_assert_uint_eq((size_t)pread(fileno(file), text, size, 0), size);
    fclose(file);
    return text;
}

Outcome shell(const char *command)
{
    shell_prepare();
    FILE *const streams[] = {tmpfile(), tmpfile(), tmpfile()};
    const pid_t child = fork();
    if (!child) {
        for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
            dup2(fileno(streams[fd]), fd);
        shell_exec(command);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    fclose(streams[STDIN_FILENO]);
    return (Outcome){WEXITSTATUS(status), contents_of(streams[STDOUT_FILENO]),
                     contents_of(streams[STDERR_FILENO])};
}

const char *output_of(const char *command)
{
    const Outcome outcome = shell(command);
    ck_assert_msg(outcome.status == 0, "status %d: %.1500s", outcome.status, outcome.err);
    return outcome.out;
}
