#include "tui/terminal/tty.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static const int caught_signals[] = {SIGWINCH, SIGTSTP, SIGHUP,  SIGINT, SIGQUIT, SIGTERM,
                                     SIGABRT,  SIGBUS,  SIGSEGV, SIGFPE, SIGILL,  SIGXCPU};

static struct {
    FILE *keyboard;
    int fd;
    struct termios modes;
    const char *volatile restore_sequence;
    int signal_pipe[2];
    struct sigaction earlier[COUNT_OF(caught_signals)];
} tty;

FILE *tty_keyboard(void)
{
    if (!tty.keyboard)
        tty.keyboard = fopen("/dev/tty", "r+e");
    /* Started without a session of its own, a program still has its terminal as output. */
    if (!tty.keyboard && isatty(STDOUT_FILENO))
        tty.keyboard = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "r+");
    return tty.keyboard;
}

/* Safe in a signal handler. */
static void restore(void)
{
    const char *restore_sequence = tty.restore_sequence;
    tty.restore_sequence = NULL;
    if (restore_sequence && write(STDOUT_FILENO, restore_sequence, strlen(restore_sequence)) > 0)
        tcsetattr(tty.fd, TCSANOW, &tty.modes);
}

static void restore_signals(void)
{
    for (size_t i = 0; i < COUNT_OF(caught_signals); i++)
        sigaction(caught_signals[i], &tty.earlier[i], NULL);
}

static void on_signal(int number)
{
    const int saved_errno = errno;
    if (number == SIGWINCH || number == SIGTSTP) {
        /* A full pipe holds enough wake-ups already. */
        const ssize_t ignored = write(tty.signal_pipe[1], &(char){(char)number}, 1);
        (void)ignored;
    } else {
        restore();
        restore_signals();
        raise(number);
    }
    errno = saved_errno;
}

/* In the background, this stops the process before it can touch what belongs to the shell. */
static void wait_for_foreground(void)
{
    tcdrain(tty.fd);
}

void tty_guard(void)
{
    /* A handler needs a stack of its own when the crash was running out of stack. */
    static char handler_stack[1 << 16];
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);

    tty.fd = fileno(tty.keyboard);
    wait_for_foreground();
    tcgetattr(tty.fd, &tty.modes);
    if (pipe2(tty.signal_pipe, O_CLOEXEC | O_NONBLOCK) != 0)
        fatal(strerror(errno));
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(caught_signals); i++) {
        sigaction(caught_signals[i], NULL, &tty.earlier[i]);
        if (tty.earlier[i].sa_handler != SIG_IGN || caught_signals[i] == SIGWINCH)
            sigaction(caught_signals[i], &action, NULL);
    }
    fatal_set_cleanup(restore);
}

void tty_unguard(void)
{
    fatal_set_cleanup(NULL);
    restore_signals();
    close(tty.signal_pipe[0]);
    close(tty.signal_pipe[1]);
}

void tty_set_restore_sequence(const char *sequence)
{
    tty.restore_sequence = sequence;
}

int tty_signal_fd(void)
{
    return tty.signal_pipe[0];
}

int tty_take_signal(void)
{
    char number;
    return read(tty.signal_pipe[0], &number, 1) == 1 ? number : 0;
}

void tty_stop(void)
{
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(SIGTSTP);
    wait_for_foreground();
    sigaction(SIGTSTP, &ours, NULL);
}

int tty_run(char *const *arguments)
{
    /* As in system(): the keyboard's signals are the child's, but Ctrl-Z stops both. */
    static const int lent[] = {SIGINT, SIGQUIT, SIGTSTP};
    struct sigaction ours[COUNT_OF(lent)];
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    for (size_t i = 0; i < COUNT_OF(lent); i++) {
        sigaction(lent[i],
                  &(struct sigaction){.sa_handler = lent[i] == SIGTSTP ? SIG_DFL : SIG_IGN},
                  &ours[i]);
        sigaddset(&defaults, lent[i]);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, tty.fd, STDIN_FILENO);

    pid_t child;
    int status = 0;
    const bool ran =
        posix_spawn(&child, arguments[0], &files, &attributes, arguments, environ) == 0 &&
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child;
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    for (size_t i = 0; i < COUNT_OF(lent); i++)
        sigaction(lent[i], &ours[i], NULL);
    return ran && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
