/* Loads on a real terminal. A named pipe makes one last as long as the test likes. */
#include "support/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *make_pipe(void)
{
    const char *path = scratch_file("p", NULL);
    unlink(path);
    ck_assert_int_eq(mkfifo(path, S_IRWXU), 0);
    return path;
}

/* curses sends only the cells that changed, so whole words need a repaint. */
static void expect_after(Pty *pty, const char *keys, const char *text)
{
    pty_type(pty, keep_string(string_format("%s\f", keys)));
    pty_expect(pty, text);
}

TEST(keys_typed_before_a_pipe_starts_are_kept)
{
    const char *path = make_pipe();
    Pty *pty = pty_start(80, "exec flametop $T/p");
    pty_expect(pty, "loading");
    pty_type(pty, "2/query\r\f");
    const int writer = open(path, O_WRONLY);
    dprintf(writer, "main;query 1\nmain;other 3\n");
    close(writer);
    pty_expect(pty, "[2 Top]");
    pty_expect(pty, "/query: 1 match");
    pty_quit(pty);
}

TEST(a_file_is_written_before_a_q_that_was_typed_ahead_quits)
{
    const char *path = make_pipe();
    Pty *pty = pty_start(80, "cd $T; exec flametop p");
    pty_expect(pty, "loading");
    pty_type(pty, "wout.folded\rq");
    pty_settle(pty);
    const int writer = open(path, O_WRONLY);
    dprintf(writer, "main;a 1\n");
    close(writer);
    ck_assert_int_eq(pty_finish(pty), 0);
    ck_assert_str_eq(file_bytes(scratch_file("out.folded", NULL)).at, "main;a 1\n");
}

TEST(a_quiet_pipe_wakes_nobody)
{
    enum { WATCHED_MILLISECONDS = 300 };
    const char *path = make_pipe();
    Pty *pty = pty_start(80, "exec flametop $T/p");
    const int writer = open(path, O_WRONLY);
    dprintf(writer, "main;early 1\nmain;early 1\n");
    pty_expect(pty, "early");
    /* The last questions to the load are still to be asked; a timer that repeats never stops. */
    for (const char *switches = "";
         strcmp(switches, pty_process_field(pty, "voluntary_ctxt_switches")) != 0;
         poll(NULL, 0, WATCHED_MILLISECONDS))
        switches = pty_process_field(pty, "voluntary_ctxt_switches");
    pty_quit(pty);
    close(writer);
}

static Pty *start_slow_reload(void)
{
    scratch_file("p", "main;old 10\n");
    Pty *pty = pty_start(80, "exec flametop $T/p");
    pty_expect(pty, "old");
    make_pipe();
    pty_type(pty, "R");
    pty_expect(pty, "loading");
    pty_expect(pty, "cancel");
    return pty;
}

TEST(the_old_view_takes_keys_during_a_reload_and_the_new_one_keeps_their_effect)
{
    Pty *pty = start_slow_reload();
    expect_after(pty, "2/ne", "[2 Top]");
    pty_expect(pty, "no match");
    const int writer = open(scratch_file("p", NULL), O_WRONLY);
    dprintf(writer, "main;new 20\n");
    close(writer);
    pty_expect(pty, "100");
    expect_after(pty, "w\r", "/new: 1 match");
    pty_quit(pty);
}

TEST(esc_cancels_a_reload_and_a_later_one_works)
{
    Pty *pty = start_slow_reload();
    const int writer = open(scratch_file("p", NULL), O_WRONLY);
    pty_type(pty, "\033");
    pty_expect(pty, "Cancelled");
    expect_after(pty, "", "[samples 10]");
    unlink(scratch_file("p", NULL));
    scratch_file("p", "main;new 20\n");
    expect_after(pty, "R", "[samples 20]");
    pty_quit(pty);
    close(writer);
}

/* Opening a pipe that nobody writes to cannot be cancelled. */
TEST_EACH(q_quits_while_a_reload_is_stuck, 2)
{
    Pty *pty = start_slow_reload();
    pty_type(pty, _i ? "Bj" : "j");
    pty_quit(pty);
    pty_expect(pty, "\033[?1049l");
}
