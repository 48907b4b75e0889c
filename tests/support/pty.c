#include "support/pty.h"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Closing the master hangs up on whatever a failed test left running. */
static void release_pty(void *object)
{
    Pty *pty = object;
    close(pty->master);
    ARRAY_FREE(&pty->output);
    free(pty);
}

Pty *pty_fork(int width)
{
    shell_prepare();
    setenv("TERM", "xterm-256color", true);
    setenv("LC_ALL", "C.UTF-8", true);
    static const char *const unwanted[] = {"NO_COLOR", "LINES", "COLUMNS", "VISUAL"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        unsetenv(unwanted[i]);
    Pty *pty = keep(NEW(Pty, 1), release_pty);
    pty->master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(pty->master >= 0 && unlockpt(pty->master) == 0);
    ioctl(pty->master, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = (uint16_t)width});
    tcgetattr(pty->master, &pty->first_modes);
    const int slave = open(ptsname(pty->master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    pty->child = fork();
    if (!pty->child) {
        close(pty->master);
        /* A suite that runs in the background has inherited this as ignored. */
        signal(SIGINT, SIG_DFL);
        setsid();
        ioctl(slave, TIOCSCTTY, 0);
        for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
            dup2(slave, fd);
    }
    close(slave);
    return pty;
}

Pty *pty_start(int width, const char *command)
{
    Pty *pty = pty_fork(width);
    if (!pty->child)
        shell_exec(command);
    return pty;
}

void pty_type(Pty *pty, const char *bytes)
{
    pty->output.count = 0;
    ck_assert_uint_eq((size_t)write(pty->master, bytes, strlen(bytes)), strlen(bytes));
}

static bool read_more(Pty *pty)
{
    char chunk[BUFSIZ];
    const ssize_t length = read(pty->master, chunk, sizeof chunk);
    buffer_append(&pty->output, (Text){chunk, (size_t)MAX(length, 0)});
    return length > 0;
}

void pty_expect(Pty *pty, const char *text)
{
    while (!text_find(buffer_text(&pty->output), text))
        ck_assert_msg(read_more(pty), "no \"%s\" in:\n%.1500s", text, buffer_string(&pty->output));
}

const char *pty_process_field(const Pty *pty, const char *name)
{
    Text status = file_bytes(keep_string(string_format("/proc/%d/status", pty->child)));
    for (Text line; text_take_line(&status, &line);) {
        if (text_is(text_take_until(&line, ':'), name))
            return keep_string(text_copy(text_take_word(&line)));
    }
    return "";
}

static bool sleeps_in_all_threads(const Pty *pty)
{
    glob_t threads;
    glob(keep_string(string_format("/proc/%d/task/*/stat", pty->child)), 0, NULL, &threads);
    bool sleeps = threads.gl_pathc > 0;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char line[BUFSIZ];
        FILE *file = fopen(threads.gl_pathv[i], "r");
        sleeps &= file && fgets(line, sizeof line, file) && strstr(line, ") S ");
        if (file)
            fclose(file);
    }
    globfree(&threads);
    return sleeps;
}

void pty_settle(Pty *pty)
{
    for (bool is_asleep = false; !is_asleep;) {
        is_asleep = sleeps_in_all_threads(pty);
        if (poll(&(struct pollfd){.fd = pty->master, .events = POLLIN}, 1, !is_asleep) > 0) {
            ck_assert(read_more(pty));
            is_asleep = false;
        }
    }
}

int pty_finish(Pty *pty)
{
    while (read_more(pty))
        continue;
    int status;
    ck_assert_int_eq(waitpid(pty->child, &status, 0), pty->child);
    return status;
}

void pty_await(Pty *pty, const char *keys, const char *text)
{
    enum { QUIET_MILLISECONDS = 50 };
    pty_type(pty, keys);
    while (!text_find(buffer_text(&pty->output), text)) {
        /* curses sends only the cells that changed. Unlike Ctrl-L, a resize is not a key. */
        if (poll(&(struct pollfd){.fd = pty->master, .events = POLLIN}, 1, QUIET_MILLISECONDS) > 0)
            ck_assert_msg(read_more(pty), "no \"%s\" in:\n%.1500s", text,
                          buffer_string(&pty->output));
        else
            kill(pty->child, SIGWINCH);
    }
}

void pty_quit(Pty *pty)
{
    pty_type(pty, "q");
    ck_assert_int_eq(pty_finish(pty), 0);
}
