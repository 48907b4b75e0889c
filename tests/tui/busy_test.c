/* The step here lasts until it is cancelled, so only a second thread can make these tests pass. */
#include "report/output.h"
#include "support/pty.h"
#include "tui/busy.h"
#include "tui/terminal/terminal.h"

#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Then prints the keys that were kept, up to a full stop. */
static void take_endless_step(const char *half_written)
{
    Busy busy;
    Typeahead keys = {0};
    Grid shown = {0};
    Canvas canvas = grid_reset(&shown, 80, 24);
    canvas_print(&canvas, STYLE(PLAIN), "old-view");
    terminal_open(&(Error){0});
    terminal_show(&shown);
    busy_start(&busy, &keys);
    busy_begin(&busy, (Waiting){.can_cancel = true});
    if (half_written && output_open(half_written, &(Error){0}))
        scratch_file("opened", "");
    while (!cancel_requested())
        poll(NULL, 0, 1);
    busy_end(&busy);
    Buffer kept = {0};
    for (Event event = {0}; event.key != '.';) {
        if (typeahead_take(&keys, &event) || terminal_wait(-1, -1, &event) == WAKE_EVENT)
            ARRAY_PUSH(&kept, (char)event.key);
    }
    busy_stop(&busy);
    terminal_close();
    dprintf(STDOUT_FILENO, "kept <%s>", buffer_string(&kept));
    _exit(EXIT_SUCCESS);
}

static Pty *start_step(const char *half_written)
{
    Pty *pty = pty_fork(80);
    if (!pty->child)
        take_endless_step(half_written);
    pty_expect(pty, "old-view");
    pty_expect(pty, "working");
    pty_expect(pty, "Esc cancel");
    return pty;
}

TEST(esc_cancels_a_slow_step_and_only_later_keys_are_kept)
{
    Pty *pty = start_step(NULL);
    pty_type(pty, "jj\033");
    pty_expect(pty, "cancelling");
    pty_type(pty, "2k.");
    ck_assert_int_eq(pty_finish(pty), 0);
    pty_expect(pty, "kept <2k.>");
}

TEST_EACH(quitting_does_not_wait_for_a_step_and_leaves_no_half_written_file, 2)
{
    const char *path = scratch_file("out.svg", NULL);
    const char *pattern = keep_string(string_format("%s*", path));
    Pty *pty = start_step(path);
    while (access(scratch_file("opened", NULL), F_OK) != 0)
        poll(NULL, 0, 1);
    glob_t files;
    ck_assert_int_eq(glob(pattern, 0, NULL, &files), 0);
    globfree(&files);
    pty_type(pty, _i ? "\003" : "jq");
    const int status = pty_finish(pty);
    ck_assert_int_eq(WIFSIGNALED(status) ? WTERMSIG(status) : status, _i ? SIGINT : 0);
    pty_expect(pty, "\033[?1049l");
    struct termios modes;
    tcgetattr(pty->master, &modes);
    ck_assert_uint_eq(modes.c_lflag, pty->first_modes.c_lflag);
    ck_assert_int_eq(glob(pattern, 0, NULL, &files), GLOB_NOMATCH);
}
