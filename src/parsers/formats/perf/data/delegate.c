#include "parsers/formats/perf/data/delegate.h"

#include "parsers/core/format.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pid;
    int output;   /* A pipe. */
    int messages; /* A file in memory, which unlike a pipe never fills up and stalls perf. */
} Child;

/* Returns 0 or an error number. */
static int spawn_perf(Child *child, const char *path, int output)
{
    /* Joined to its option, no path can be taken for another. */
    char *input_option = string_format("--input=%s", path);
    char *const arguments[] = {(char[]){"perf"}, (char[]){"--no-pager"}, (char[]){"script"},
                               input_option, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child->messages, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int fault = posix_spawnp(&child->pid, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(input_option);
    return fault;
}

static int start_child(Child *child, const char *path)
{
    int ends[2];
    *child = (Child){.output = -1, .messages = memfd_create("perf messages", MFD_CLOEXEC)};
    if (child->messages < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    child->output = ends[0];
    const int fault = spawn_perf(child, path, ends[1]);
    close(ends[1]);
    return fault;
}

static void read_output(Import *import, const Child *child)
{
    Input *file = import->input;
    Origin origin = *file->origin;
    origin.fd = child->output;
    origin.is_regular = false;
    origin.size = origin.bytes_read = 0;
    import->input = input_from_fd(&origin);
    format_find("perf-script")->read(import);
    input_free(import->input);
    import->input = file;
}

/* The last line that perf wrote to standard error and that holds `part`; empty if none does. */
static Text last_message(const Child *child, const char *part, char *buffer, size_t size)
{
    const off_t start = lseek(child->messages, 0, SEEK_END) - (off_t)size;
    const ssize_t length = pread(child->messages, buffer, size, MAX(start, 0));
    Text rest = {buffer, (size_t)MAX(length, 0)};
    Text last = {0};
    for (Text line; text_take_line(&rest, &line);) {
        if (text_find(line, part))
            last = text_trim(line);
    }
    /* The user cannot pass on the options that perf suggests, as in "(use -f to override)". */
    const char *remark = text_find_last_char(last, '(');
    if (remark && text_find(text_between(remark, text_end(last)), " -"))
        last = text_trim(text_between(last.at, remark));
    return last;
}

static void reap(Import *import, const Child *child)
{
    if (input_failed(import->input))
        kill(child->pid, SIGKILL);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;

    char buffer[4096];
    const Text message = last_message(child, status ? "" : " lost ", buffer, sizeof buffer);
    const char *remark = import_is_incomplete(import) ? " on this incomplete file" : "";
    if (WIFSIGNALED(status))
        input_refuse(import->input, "perf script failed%s: %s", remark,
                     strsignal(WTERMSIG(status)));
    else if (status)
        input_refuse(import->input, "perf script failed%s with status %d%s%.*s", remark,
                     WEXITSTATUS(status), message.length ? ": " : "", TEXT_ARGS(message));
    else if (message.length)
        import_warn(import, "perf says: %.*s", TEXT_ARGS(message));
}

bool delegate_to_perf(Import *import, const char *path, const char *what)
{
    Child child;
    const int fault = start_child(&child, path);
    if (!fault) {
        import_warn(import, "read through perf script, since flametop does not decode %s", what);
        read_output(import, &child);
        reap(import, &child);
    } else if (fault != ENOENT) {
        input_refuse(import->input, "cannot run perf to decode %s: %s", what, strerror(fault));
    }
    if (child.output >= 0)
        close(child.output);
    if (child.messages >= 0)
        close(child.messages);
    return fault != ENOENT;
}
