#include "report/output.h"

#include <errno.h>
#include <signal.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

/* Global, because signal handlers and fatal() must reach it. */
static struct {
    const char *name;
    char *target, *temporary;
    Cleanup outer_cleanup;
    struct sigaction outer_actions[COUNT_OF(ending_signals)];
} pending;

static void discard(void)
{
    unlink(pending.temporary);
    if (pending.outer_cleanup)
        pending.outer_cleanup();
}

static void restore_signals(void)
{
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaction(ending_signals[i], &pending.outer_actions[i], NULL);
}

static void discard_on_signal(int number)
{
    unlink(pending.temporary);
    restore_signals();
    raise(number);
}

static void guard_temporary(void)
{
    pending.outer_cleanup = fatal_set_cleanup(NULL);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        const int number = ending_signals[i];
        sigaction(number, NULL, &pending.outer_actions[i]);
        /* With SIGXFSZ ignored, passing a size limit is a write error like any other. */
        if (pending.outer_actions[i].sa_handler != SIG_IGN)
            signal(number, number == SIGXFSZ ? SIG_IGN : discard_on_signal);
    }
}

static void forget_temporary(void)
{
    restore_signals();
    fatal_set_cleanup(pending.outer_cleanup);
    free(pending.target);
    free(pending.temporary);
    pending.target = pending.temporary = NULL;
}

static FILE *open_temporary(const char *path, const struct stat *existing)
{
    const mode_t mask = umask(0);
    umask(mask);
    pending.target = existing ? realpath(path, NULL) : string_copy(path);
    if (!pending.target)
        return NULL;
    pending.temporary = string_format("%s.XXXXXX", pending.target);
    guard_temporary();
    const int fd = mkstemp(pending.temporary);
    if (fd < 0) {
        const int cause = errno;
        forget_temporary();
        errno = cause;
        return NULL;
    }
    /* Only now, as another thread may run it at any moment. */
    fatal_set_cleanup(discard);
    fchmod(fd, existing ? existing->st_mode & ACCESSPERMS : DEFFILEMODE & ~mask);
    return memory_checked(fdopen(fd, "w"));
}

/* Such as /dev/stdout, which replacing would rob of what `>>` is to add to. */
static bool is_standard_output(const char *path)
{
    struct stat named;
    struct stat output;
    return strcmp(path, "-") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
            named.st_dev == output.st_dev && named.st_ino == output.st_ino);
}

static FILE *open_destination(const char *path, Error *error)
{
    if (!path || is_standard_output(path)) {
        pending.name = "standard output";
        return stdout;
    }
    pending.name = path;
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    FILE *out = NULL;
    if (exists && !S_ISREG(existing.st_mode))
        out = fopen(path, "w");
    else if (!exists || access(path, W_OK) == 0)
        out = open_temporary(path, exists ? &existing : NULL);
    if (!out)
        error_set(error, "%s: %s", path, strerror(errno));
    return out;
}

FILE *output_open(const char *path, Error *error)
{
    FILE *out = open_destination(path, error);
    /* Only one thread writes it, and a lock for each call took a quarter of an export's time. */
    if (out)
        __fsetlocking(out, FSETLOCKING_BYCALLER);
    return out;
}

bool output_close(FILE *out, Error *error)
{
    bool written = fflush(out) == 0 && !ferror(out);
    int cause = errno;
    if (out != stdout && fclose(out) != 0 && written) {
        written = false;
        cause = errno;
    }
    if (pending.temporary) {
        if (written && !error->message && rename(pending.temporary, pending.target) != 0) {
            written = false;
            cause = errno;
        }
        if (!written || error->message)
            unlink(pending.temporary);
        forget_temporary();
    }
    /* A reader that has seen enough, such as head, is no failure. */
    if (!written && cause != EPIPE)
        error_set(error, "%s: %s", pending.name, strerror(cause));
    return !error->message;
}
