#include "base/child.h"

#include "base/cancel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int child_spawn(pid_t *pid, const char *const *arguments, Streams streams)
{
    const int sources[] = {[STDIN_FILENO] = streams.input,
                           [STDOUT_FILENO] = streams.output,
                           [STDERR_FILENO] = streams.messages};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < (int)COUNT_OF(sources); fd++) {
        if (sources[fd] < 0)
            posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, sources[fd], fd);
    }
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    const int fault =
        posix_spawnp(pid, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

int child_start(Child *child, const char *const *arguments)
{
    int ends[2];
    *child = (Child){.output = -1, .messages = memfd_create("messages", MFD_CLOEXEC)};
    if (child->messages < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    child->output = ends[0];
    const int fault = child_spawn(&child->pid, arguments, (Streams){-1, ends[1], child->messages});
    close(ends[1]);
    return fault;
}

int child_wait(const Child *child)
{
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

void child_close(Child *child)
{
    if (child->output >= 0)
        close(child->output);
    if (child->messages >= 0)
        close(child->messages);
    child->output = child->messages = -1;
}

bool child_read_all(const Child *child, Buffer *into, size_t limit)
{
    enum { BLOCK = 64 << 10, PATIENCE_MILLISECONDS = 20 };
    while (!cancel_requested() && into->count <= limit) {
        if (poll(&(struct pollfd){child->output, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) <= 0)
            continue;
        ARRAY_RESERVE(into, into->count + BLOCK);
        const ssize_t length = read(child->output, into->at + into->count, BLOCK);
        if (length <= 0)
            return true;
        into->count += (size_t)length;
    }
    kill(child->pid, SIGKILL);
    return false;
}

Text child_last_message(const Child *child, const char *part, Buffer *storage)
{
    enum { TAIL = 4096 };
    ARRAY_RESERVE(storage, TAIL);
    const off_t start = lseek(child->messages, 0, SEEK_END) - TAIL;
    const ssize_t length = pread(child->messages, storage->at, TAIL, MAX(start, 0));
    Text last = {0};
    for (Text rest = {storage->at, (size_t)MAX(length, 0)}, line; text_take_line(&rest, &line);) {
        if (line.length && text_find(line, part))
            last = text_trim(line);
    }
    return last;
}
