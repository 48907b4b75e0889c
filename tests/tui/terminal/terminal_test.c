#include "support/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char leaves_full_screen[] = "\033[?1049l";

static Pty *start_viewer(int width, const char *command)
{
    Pty *pty = pty_start(width, command);
    pty_expect(pty, "quit");
    return pty;
}

static Pty *start_demo(void)
{
    return start_viewer(80, "ulimit -c 0; unset STY; exec flametop data/ghc-json/demo.prof.json");
}

/* curses sends only the cells that changed, so whole words need a repaint. */
static void expect_after(Pty *pty, const char *keys, const char *text)
{
    pty_type(pty, keep_string(string_format("%s\f", keys)));
    pty_expect(pty, text);
}

static void quit(Pty *pty)
{
    pty_type(pty, "q");
    ck_assert_int_eq(pty_finish(pty), 0);
}

TEST(keys_come_from_the_terminal_while_the_profile_comes_from_a_pipe)
{
    Pty *pty = start_viewer(80, "cat data/ghc-prof/demo-all.prof.gz | flametop");
    pty_expect(pty, "Rank.dotProduct");
    expect_after(pty, "2", "[2 Top]");
    quit(pty);
}

TEST(a_profile_can_be_pasted)
{
    Pty *pty = pty_start(80, "exec flametop -");
    pty_type(pty, "main;query 3\n");
    pty_expect(pty, "query 3");
    pty_settle(pty);
    pty_type(pty, "main;quota 4\n\004");
    pty_expect(pty, "[samples 7]");
    quit(pty);
}

static const struct {
    const char *keys;
    int signal;
} endings[] = {{"q", 0}, {"\003", SIGINT}, {NULL, SIGTERM}, {NULL, SIGSEGV}};

TEST_EACH(the_terminal_is_restored_however_the_viewer_ends, COUNT_OF(endings))
{
    setenv("ASAN_OPTIONS", "handle_segv=0", true);
    Pty *pty = start_demo();
    struct termios modes;
    ck_assert(tcgetattr(pty->master, &modes) == 0 && !(modes.c_lflag & ECHO));
    if (endings[_i].keys)
        pty_type(pty, endings[_i].keys);
    else
        kill(pty->child, endings[_i].signal);
    const int status = pty_finish(pty);
    ck_assert_int_eq(WIFSIGNALED(status) ? WTERMSIG(status) : status, endings[_i].signal);
    pty_expect(pty, leaves_full_screen);
    pty_expect(pty, "\033[?1000l");
    pty_expect(pty, "\033[?2004l");
    pty_expect(pty, "\033[?25h");
    tcgetattr(pty->master, &modes);
    ck_assert_uint_eq(modes.c_lflag, pty->first_modes.c_lflag);
    ck_assert_uint_eq(modes.c_iflag, pty->first_modes.c_iflag);
    ck_assert_uint_eq(modes.c_oflag, pty->first_modes.c_oflag);
}

TEST_EACH(a_dropped_link_ends_the_viewer_even_under_nohup, 2)
{
    Pty *pty = start_viewer(80, _i ? "trap '' HUP; exec flametop data/pprof/cpu.pb.gz"
                                   : "exec flametop data/pprof/cpu.pb.gz");
    pty_settle(pty);
    close(pty->master);
    pty->master = -1;
    const int status = pty_finish(pty);
    ck_assert(status == 0 || WTERMSIG(status) == SIGHUP);
}

TEST(a_bad_input_gets_a_message_on_the_ordinary_screen)
{
    Pty *pty = pty_start(80, "exec flametop Makefile");
    ck_assert_int_eq(WEXITSTATUS(pty_finish(pty)), 1);
    pty_expect(pty, "flametop: Makefile");
}

static int start_on_fifo(Pty **pty)
{
    const char *path = scratch_file("fifo", NULL);
    ck_assert_int_eq(mkfifo(path, S_IRWXU), 0);
    *pty = pty_start(80, "exec flametop < $T/fifo");
    return open(path, O_WRONLY);
}

TEST(a_slow_pipe_shows_the_profile_so_far_and_grows)
{
    Pty *pty;
    const int pipe = start_on_fifo(&pty);
    for (int i = 0; i < 10000; i++)
        dprintf(pipe, "main;early 1\n");
    pty_expect(pty, "early");
    expect_after(pty, "2", "[2 Top]");
    dprintf(pipe, "main;ZZZZ 90000\n");
    pty_expect(pty, "ZZZZ");
    close(pipe);
    quit(pty);
}

TEST(q_ends_a_load_that_waits)
{
    Pty *pty;
    const int pipe = start_on_fifo(&pty);
    pty_expect(pty, "loading");
    quit(pty);
    assert_lacks(buffer_string(&pty->output), "flametop:");
    close(pipe);
}

TEST(edit_rerun_and_reload_shows_the_effect_and_a_failed_reload_changes_nothing)
{
    scratch_file("p", "main;work 10\n");
    Pty *pty = start_viewer(80, "cd $T; exec flametop p");
    expect_after(pty, "B", "[samples 10 0%]");
    scratch_file("p", "main;work 15\n");
    pty_type(pty, "R");
    pty_expect(pty, "Reloaded");
    scratch_file("p", "main;work 1\nmain;other -1\n");
    pty_type(pty, "R");
    pty_expect(pty, "negative");
    expect_after(pty, "", "[samples 15 +50.0% (noise)]");
    pty_type(pty, "Bwp\r");
    pty_expect(pty, "input,");
    quit(pty);
}

TEST(the_editor_gets_the_line_and_the_path_as_plain_arguments)
{
    scratch_file("-x $(touch gotcha).c", "one\ntwo\n");
    scratch_file("p", "events: Ir\nfl=-x $(touch gotcha).c\nfn=f\n2 70\n\ntotals: 70\n");
    Pty *pty = start_viewer(80, "cd $T; EDITOR=\"printf '<%s>'\" exec flametop p");
    pty_type(pty, "e");
    pty_expect(pty, "<+2></");
    pty_expect(pty, "/-x $(touch gotcha).c>");
    pty_expect(pty, "quit");
    quit(pty);
    ck_assert_int_ne(access(scratch_file("gotcha", NULL), F_OK), 0);
}

TEST(a_name_is_copied_through_osc_52)
{
    Pty *pty = start_demo();
    pty_type(pty, "yjY");
    pty_expect(pty, "\033]52;c;TUFJTi5NQUlO\a");
    pty_expect(pty, "\033]52;c;TUFJTi5NQUlOO01haW4ubWFpbg==\a");
    quit(pty);
}

TEST(a_click_lands_past_column_223_where_terminfo_knows_only_the_old_protocol)
{
    scratch_file("p", "main;left 80\nmain;far 20\n");
    Pty *pty = start_viewer(300, "TERM=screen-256color exec flametop $T/p");
    expect_after(pty, "\033[<0;280;4M\033[<0;280;4m", "►far");
    quit(pty);
}

TEST(a_resize_redraws_at_the_new_size)
{
    Pty *pty = start_demo();
    ioctl(pty->master, TIOCSWINSZ, &(struct winsize){.ws_row = 50, .ws_col = 200});
    pty_expect(pty, "source");
    quit(pty);
}

static const char *const plain_settings[] = {"LC_ALL=C", "TERM=vt100 LC_ALL=POSIX",
                                             "TERM=xterm-kitty LC_ALL=xx_XX.ISO-8859-1"};

TEST_EACH(a_terminal_without_unicode_gets_only_ascii, COUNT_OF(plain_settings))
{
    scratch_file("p", "main;日本語 1\n");
    Pty *pty = start_viewer(
        80, keep_string(string_format("exec env %s flametop $T/p", plain_settings[_i])));
    pty_expect(pty, ">main");
    ARRAY_EACH (byte, &pty->output)
        ck_assert_uint_lt((unsigned char)*byte, 0x80);
    quit(pty);
}

TEST(the_linux_console_gets_its_letters_but_no_glyphs_that_its_font_lacks)
{
    scratch_file("p", "main;café 1\n");
    Pty *pty = start_viewer(80, "TERM=linux exec flametop $T/p");
    pty_expect(pty, "|café");
    quit(pty);
}

TEST_EACH(most_cursor_moves_write_under_600_bytes, 4)
{
    enum { MOVES = 6 };
    Pty *pty = start_demo();
    expect_after(pty, (const char *[]){"1", "2", "3k", "4"}[_i], "quit");
    int small = 0;
    for (int move = 0; move < MOVES; move++) {
        pty_settle(pty);
        pty_type(pty, _i == 2 ? "k" : "j");
        pty_expect(pty, "\033");
        pty_settle(pty);
        small += pty->output.count < 600;
    }
    ck_assert_int_gt(small, MOVES / 2);
    quit(pty);
}

TEST(an_idle_viewer_neither_writes_nor_wakes)
{
    enum { WATCHED_MILLISECONDS = 300 };
    Pty *pty = start_demo();
    pty_settle(pty);
    const char *switches = pty_process_field(pty, "voluntary_ctxt_switches");
    struct pollfd output = {.fd = pty->master, .events = POLLIN};
    ck_assert_int_eq(poll(&output, 1, WATCHED_MILLISECONDS), 0);
    ck_assert_str_eq(pty_process_field(pty, "voluntary_ctxt_switches"), switches);
    quit(pty);
}

TEST(gnu_screen_gets_a_long_copy_in_parts_that_it_can_hold)
{
    enum { NAME_LENGTH = 900, SCREEN_BUFFER = 256 };
    scratch_file("p", keep_string(string_format("%0*d_ 1\n", NAME_LENGTH - 1, 0)));
    Pty *pty = start_viewer(80, "STY=1.test TERM=screen exec flametop $T/p");
    pty_settle(pty);
    pty_type(pty, "Y");
    pty_expect(pty, "clipboard");
    Buffer passed = {0};
    for (const char *part = buffer_string(&pty->output); (part = strstr(part, "\033P")); part++) {
        const Text contents = text_between(part + 2, strstr(part, "\033\\"));
        ck_assert_uint_lt(contents.length, SCREEN_BUFFER);
        buffer_append(&passed, contents);
    }
    ck_assert_uint_eq(passed.count, strlen("\033]52;c;\a") + (size_t)NAME_LENGTH / 3 * 4);
    assert_lacks(buffer_string(&pty->output), "52;c;MDAw");
    ARRAY_FREE(&passed);
    /* Should it be tmux after all, its answer brings the text in one piece. */
    pty_type(pty, "\033[>84;0;0c");
    pty_expect(pty, "52;c;MDAw");
    quit(pty);
}

TEST_EACH(the_keypad_types_its_characters, 2)
{
    Pty *pty = start_viewer(80, _i ? "TERM=vt100 exec flametop data/pprof/cpu.pb.gz"
                                   : "exec flametop data/pprof/cpu.pb.gz");
    expect_after(pty, "\033Or", "[2 Top]");
    expect_after(pty, "\033Oo\033Oq\033Ou\033Oy\033Oj\033Ok\033Om\033On\033OM",
                 "/159*+-.: no match");
    quit(pty);
}

TEST(pasted_text_fills_a_prompt_and_never_runs_keys)
{
    Pty *pty = start_demo();
    pty_expect(pty, "\033[?2004h");
    expect_after(pty, "\033[200~2q\r\033[201~", "[1 Flame]");
    expect_after(pty, "/\033[200~dot\rq\r\033[201~P\r", "/dotP: 1 match");
    quit(pty);
}

TEST(a_direct_colour_terminal_gets_the_colours_of_the_palette)
{
    scratch_file("entry", "direct|direct colour,\n\tRGB, colors#0x1000000, pairs#0x10000,\n"
                          "\tsetab=<paper %p1%06x>, setaf=<ink %p1%06x>, op=<own>,\n"
                          "\tclear=\\E[H\\E[2J, cup=\\E[%i%p1%d;%p2%dH,\n");
    Pty *pty = start_viewer(80, "tic -x -o $T $T/entry; "
                                "TERMINFO=$T TERM=direct exec flametop data/pprof/cpu.pb.gz");
    pty_expect(pty, "<paper ffaf5f>");
    quit(pty);
}

TEST(a_letter_keeps_several_combining_marks)
{
    scratch_file("p", "Vie\u0323\u0302t 1\n");
    Pty *pty = start_viewer(80, "exec flametop $T/p");
    pty_expect(pty, "Vie\u0323\u0302t");
    quit(pty);
}
