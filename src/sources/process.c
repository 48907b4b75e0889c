#include "sources/process.h"

#include "base/child.h"
#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* After being asked to stop, a profiler has this long to write what it has. */
    WRITING_MILLISECONDS = 3000,
    /* When nobody wants its result, a program has this long to clean up. */
    CLEANUP_MILLISECONDS = 1000,
    /* A child's exit cannot be polled for on older kernels, so it is checked this often. */
    CHECK_MILLISECONDS = 10,
    PIPE_SIZE = 1 << 20,
    MESSAGE_BLOCK = 64 << 10,
};

void open_pipe(int ends[2])
{
    if (pipe2(ends, O_CLOEXEC) != 0)
        fatal(strerror(errno));
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
}

FILE *open_temporary_file(void)
{
    FILE *file = tmpfile();
    if (file)
        fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
    return file;
}

/* Only flametop holds the pipe that this shell reads, so the read returns when flametop is gone,
 * even after SIGKILL. */
static int start_guard(Process *process)
{
    static const char script[] = "read -r _; kill -TERM \"$0\" && sleep 1 && kill -KILL \"$0\"";
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fatal(strerror(errno));
    char *group = string_format("-%d", process->pid);
    const int fault =
        child_spawn(&process->guard, (const char *[]){"/bin/sh", "-c", script, group, NULL},
                    (Streams){ends[0], -1, -1});
    free(group);
    close(ends[0]);
    process->lifeline = ends[1];
    return fault;
}

static void relay_messages(Process *process)
{
    char block[MESSAGE_BLOCK];
    const ssize_t length = read(process->messages, block, sizeof block);
    if (length == 0) {
        close(process->messages);
        process->messages = -1;
    }
    for (Text rest = {block, (size_t)MAX(length, 0)}; rest.length;) {
        const char *noise = process->noise ? text_find(rest, process->noise) : NULL;
        const Text wanted = noise ? text_between(rest.at, noise) : rest;
        console_write(process->console, wanted);
        rest = text_after(rest, wanted.length);
        text_take_until(&rest, '\n');
    }
}

/* Passes the programs' messages on. When they are to stop, it sends what Ctrl-C would, and then
 * firmer signals. */
static void supervise(void *context)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    enum { MESSAGES, STOP, OWNER };
    Process *process = context;
    size_t sent = 0;
    int64_t signal_at = process->seconds > 0 ? clock_after(process->seconds) : NEVER;
    while (!cancel_requested()) {
        struct pollfd sources[] = {
            [MESSAGES] = {.fd = process->messages, .events = POLLIN},
            [STOP] = {.fd = sent ? -1 : console_stop_fd(process->console), .events = POLLIN},
            [OWNER] = {.fd = process->supervisor.job_fd, .events = POLLIN},
        };
        poll(sources, COUNT_OF(sources), clock_timeout(signal_at));
        if (sources[MESSAGES].revents)
            relay_messages(process);
        if (sources[STOP].revents || clock_milliseconds() >= signal_at) {
            process->was_stopped = true;
            kill(-process->pid, signals[sent++]);
            signal_at =
                sent < COUNT_OF(signals) ? clock_milliseconds() + WRITING_MILLISECONDS : NEVER;
        }
    }
}

static void kill_and_reap(pid_t group, int *status)
{
    kill(-group, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(group, status, 0));
}

int process_start(Process *process)
{
    int ends[2];
    open_pipe(ends);
    process->messages = ends[0];
    fcntl(process->messages, F_SETFL, O_NONBLOCK);
    int fault = child_spawn(&process->pid, process->arguments,
                            (Streams){process->input, process->output, ends[1]});
    close(ends[1]);
    if (!fault && (fault = start_guard(process)) != 0) {
        kill_and_reap(process->pid, NULL);
        close(process->lifeline);
    }
    if (fault)
        close(process->messages);
    else
        job_start(&process->supervisor, supervise, process);
    return fault;
}

/* It is not reaped yet, so that no other process can get the number of its group. */
static bool has_exited(const Process *process)
{
    siginfo_t child = {0};
    return waitid(P_PID, (id_t)process->pid, &child, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           child.si_pid;
}

bool process_await(const Process *process, const char *name, const Watcher *watcher)
{
    while (!has_exited(process)) {
        if (watcher &&
            !watcher->poll_ui(watcher->context, &(Progress){.name = name, .wait_for = -1}))
            return false;
        poll(NULL, 0, CHECK_MILLISECONDS);
    }
    return true;
}

void process_end(Process *process)
{
    job_cancel(&process->supervisor);
    job_join(&process->supervisor);
    kill(-process->pid, SIGTERM);
    /* They all hold the pipe of messages, so it ends with the last of them. */
    for (const int64_t deadline = clock_milliseconds() + CLEANUP_MILLISECONDS;
         (process->messages >= 0 || !has_exited(process)) && clock_milliseconds() < deadline;) {
        if (poll(&(struct pollfd){process->messages, POLLIN, 0}, 1, CHECK_MILLISECONDS) > 0)
            relay_messages(process);
    }
    kill(-process->pid, SIGKILL);
    kill_and_reap(process->guard, NULL);
    kill_and_reap(process->pid, &process->status);
    close(process->lifeline);
    if (process->messages >= 0)
        close(process->messages);

    Ending ending = {.text = "stopped"};
    if (!process->was_stopped && WIFEXITED(process->status))
        snprintf(ending.text, sizeof ending.text, "exit %d", WEXITSTATUS(process->status));
    else if (!process->was_stopped)
        snprintf(ending.text, sizeof ending.text, "signal %d", WTERMSIG(process->status));
    console_set_ending(process->console, ending);
}

char *process_describe_end(const Process *process)
{
    if (process->was_stopped)
        return string_copy("was stopped");
    if (WIFEXITED(process->status))
        return string_format("exited with status %d", WEXITSTATUS(process->status));
    return string_format("was killed by signal %d (%s)", WTERMSIG(process->status),
                         strsignal(WTERMSIG(process->status)));
}

bool process_fail(const Process *process, const char *name, Error *error)
{
    Buffer storage = {0};
    /* A backtrace or advice often follows the cause, which has "Error: " or "error: ". */
    Text message = console_last_line(process->console, "rror: ", &storage);
    if (!message.length)
        message = console_last_line(process->console, "", &storage);
    char *end = process_describe_end(process);
    error_set(error, "%s %s%s%.*s", name, end, message.length ? ": " : "", TEXT_ARGS(message));
    free(end);
    ARRAY_FREE(&storage);
    return false;
}
