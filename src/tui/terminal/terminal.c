#include "tui/terminal/terminal.h"

#include "tui/terminal/escape.h"
#include "tui/terminal/keyboard.h"
#include "tui/terminal/terminfo.h"
#include "tui/terminal/theme.h"
#include "tui/terminal/tty.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

enum { MOST_PAIRS = 256, LARGEST_SIDE = 2000, PALETTE_COLOURS = 256, DIRECT_COLOURS = 1 << 24 };

static struct {
    SCREEN *screen;
    bool is_unicode, has_glyphs, has_mouse;
    Colours colours;
    Look pairs[MOST_PAIRS];
    short pair_count;
    Buffer restore_sequence, copy_for_tmux;
    Grid shown;
    bool needs_all; /* After a repaint or a resize, curses is given every cell again. */
} terminal;

/* SSH forwards a locale's name, which the server may lack; the terminal still speaks UTF-8. */
static bool choose_locale(void)
{
    if (!setlocale(LC_CTYPE, "")) {
        const char *const names[] = {getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")};
        size_t first = 0;
        while (first < COUNT_OF(names) - 1 && !(names[first] && *names[first]))
            first++;
        if (names[first] && strcasestr(names[first], "utf"))
            setlocale(LC_CTYPE, "C.UTF-8");
    }
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

static Colours choose_colours(void)
{
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR || COLORS < 8)
        return COLOURS_NONE;
    return COLORS >= PALETTE_COLOURS ? COLOURS_256 : COLOURS_8;
}

/* Sends and frees a control sequence. */
static void send(Buffer *sequence)
{
    fputs(buffer_string(sequence), stdout);
    fflush(stdout);
    ARRAY_FREE(sequence);
}

static void set_input_modes(bool on)
{
    Buffer sequence = {0};
    escape_input_modes(&sequence, on, terminal.has_mouse);
    send(&sequence);
}

static void fit_to_window(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(MIN(size.ws_row, LARGEST_SIDE), MIN(size.ws_col, LARGEST_SIDE));
}

static void enter_screen(void)
{
    tty_set_restore_sequence(buffer_string(&terminal.restore_sequence));
    set_input_modes(true);
    terminal_repaint();
}

static void leave_screen(void)
{
    set_input_modes(false);
    endwin();
    tty_set_restore_sequence(NULL);
}

bool terminal_open(Error *error)
{
    FILE *keyboard = tty_keyboard();
    if (!keyboard)
        return error_set(error, "there is no terminal to read keys from; use --print");
    terminal.is_unicode = choose_locale();
    /* Before curses, which leaves alone the signals that have a handler. */
    tty_guard();
    terminal.screen = terminfo_start(stdout, keyboard);
    if (!terminal.screen || !terminfo_has("cup")) {
        terminal_close();
        tty_unguard();
        return error_set(error, "this terminal cannot move its cursor (TERM=%s); use --print",
                         getenv("TERM"));
    }
    /* The console's font has no partial blocks or small arrows. */
    terminal.has_glyphs = terminal.is_unicode && !text_starts(text_of(termname()), "linux");
    terminal.has_mouse = terminfo_has("kmous");
    terminal.colours = choose_colours();
    terminal.pair_count = 1;
    escape_input_modes(&terminal.restore_sequence, false, terminal.has_mouse);
    terminfo_append_reset(&terminal.restore_sequence);
    enter_screen();
    cbreak();
    noecho();
    nonl();
    curs_set(0);
    leaveok(stdscr, TRUE);
    idlok(stdscr, TRUE);
    typeahead(-1);
    keyboard_start();
    return true;
}

void terminal_close(void)
{
    if (!terminal.screen)
        return;
    leave_screen();
    delscreen(terminal.screen);
    if (terminal.restore_sequence.at)
        tty_unguard();
    ARRAY_FREE(&terminal.restore_sequence);
    ARRAY_FREE(&terminal.copy_for_tmux);
    grid_free(&terminal.shown);
    terminal.screen = NULL;
}

bool terminal_is_open(void)
{
    return terminal.screen != NULL;
}

bool terminal_is_taken(void)
{
    struct termios modes;
    return tcgetattr(STDOUT_FILENO, &modes) == 0 && !(modes.c_lflag & ECHO);
}

void terminal_size(int *width, int *height)
{
    getmaxyx(stdscr, *height, *width);
}

void terminal_repaint(void)
{
    fit_to_window();
    clearok(curscr, TRUE);
    terminal.needs_all = true;
}

/* With direct colour, a number is 0xRRGGBB, except that the lowest ones still mean the terminal's
 * palette. Black and pure blue get the least bit of green, to be above those. */
static int colour_number(int index)
{
    if (COLORS < DIRECT_COLOURS || index == COLOUR_DEFAULT)
        return index;
    const int rgb = (int)xterm_rgb(index);
    return rgb < PALETTE_COLOURS ? rgb + PALETTE_COLOURS : rgb;
}

/* Pairs are made on first use. There are fewer looks than pairs, on 8 colours too. */
static short pair_of(Look look)
{
    if (terminal.colours == COLOURS_NONE ||
        (look.ink == COLOUR_DEFAULT && look.paper == COLOUR_DEFAULT))
        return 0;
    for (short pair = 1; pair < terminal.pair_count; pair++) {
        if (terminal.pairs[pair].ink == look.ink && terminal.pairs[pair].paper == look.paper)
            return pair;
    }
    if (terminal.pair_count >= MIN(COLOR_PAIRS, MOST_PAIRS))
        return 0;
    terminal.pairs[terminal.pair_count] = look;
    init_extended_pair(terminal.pair_count, colour_number(look.ink), colour_number(look.paper));
    return terminal.pair_count++;
}

static void use_style(Style style)
{
    const Look look = theme_look(style, terminal.colours);
    attr_set((look.attributes & LOOK_BOLD ? A_BOLD : 0) |
                 (look.attributes & LOOK_REVERSE ? A_REVERSE : 0) |
                 (look.attributes & LOOK_UNDERLINE ? A_UNDERLINE : 0) |
                 (look.attributes & LOOK_DIM ? A_DIM : 0),
             pair_of(look), NULL);
}

/* Whatever this locale would draw at another width than the grid's becomes question marks. */
static void put_cell(const Cell *cell, int x, int y, int width)
{
    const uint32_t character = cell->character == GLYPH_BODY ? ' ' : cell->character;
    wchar_t text[1 + CELL_MARKS + 1] = {(wchar_t)character};
    for (size_t i = 0, length = 1; i < CELL_MARKS && cell->marks[i]; i++) {
        if (wcwidth((wchar_t)cell->marks[i]) == 0)
            text[length++] = (wchar_t)cell->marks[i];
    }
    const char stand_in = glyph_stand_in(character);
    const bool is_supported = stand_in ? terminal.has_glyphs : terminal.is_unicode;
    if (is_supported && (character > '~' || text[1]) && wcwidth(text[0]) == width) {
        mvaddwstr(y, x, text);
        return;
    }
    for (int half = 0; half < width; half++)
        mvaddch(y, x + half, character <= '~' ? character : stand_in ? (chtype)stand_in : '?');
}

static bool same_style(Style a, Style b)
{
    return a.role == b.role && a.swatch == b.swatch;
}

static bool same_cell(const Cell *a, const Cell *b)
{
    return a->character == b->character && same_style(a->style, b->style) &&
           memcmp(a->marks, b->marks, sizeof a->marks) == 0;
}

/* Gives curses the row from its first changed character to its last, or all of a new one. */
static void show_row(const Grid *grid, int y, bool is_new)
{
    const Cell *row = grid_cell(grid, 0, y);
    Cell *shown = grid_cell(&terminal.shown, 0, y);
    int first = 0;
    int end = grid->width;
    while (!is_new && first < end && same_cell(&row[first], &shown[first]))
        first++;
    while (!is_new && first < end && same_cell(&row[end - 1], &shown[end - 1]))
        end--;
    for (int x = first; x < end; x++) {
        if (x == first || !same_style(row[x].style, row[x - 1].style))
            use_style(row[x].style);
        if (row[x].character)
            put_cell(&row[x], x, y, x + 1 < grid->width && !row[x + 1].character ? 2 : 1);
        shown[x] = row[x];
    }
}

void terminal_show(const Grid *grid)
{
    Grid *shown = &terminal.shown;
    const bool is_new =
        terminal.needs_all || shown->width != grid->width || shown->height != grid->height;
    if (is_new)
        grid_reset(shown, grid->width, grid->height);
    for (int y = 0; y < grid->height; y++)
        show_row(grid, y, is_new);
    terminal.needs_all = false;
    refresh();
}

Grid terminal_screenshot(void)
{
    Grid copy = {.width = terminal.shown.width, .height = terminal.shown.height};
    ARRAY_COPY(&copy.cells, &terminal.shown.cells);
    return copy;
}

static void take_signals(void)
{
    bool stops = false;
    for (int number; (number = tty_take_signal()) != 0;)
        stops |= number == SIGTSTP;
    if (stops) {
        leave_screen();
        tty_stop();
        enter_screen();
    } else {
        terminal_repaint();
    }
}

Wake terminal_wait(int fd, int milliseconds, Event *event)
{
    enum { KEYBOARD, SIGNALS, DATA };
    struct pollfd sources[] = {
        [KEYBOARD] = {.fd = fileno(tty_keyboard()), .events = POLLIN},
        [SIGNALS] = {.fd = tty_signal_fd(), .events = POLLIN},
        [DATA] = {.fd = fd, .events = POLLIN},
    };
    while (!keyboard_read(event)) {
        if (keyboard_heard_tmux())
            send(&terminal.copy_for_tmux);
        const int ready = poll(sources, COUNT_OF(sources), milliseconds);
        if (sources[KEYBOARD].revents & (POLLHUP | POLLERR | POLLNVAL))
            return WAKE_HANGUP;
        if (ready == 0)
            return WAKE_TIMEOUT;
        if (ready > 0 && sources[SIGNALS].revents) {
            take_signals();
            return WAKE_RESIZE;
        }
        if (ready > 0 && !sources[KEYBOARD].revents)
            return WAKE_DATA;
    }
    return WAKE_EVENT;
}

void terminal_copy(Text text)
{
    Buffer sequence = {0};
    terminal.copy_for_tmux.count = 0;
    escape_copy(&sequence, &terminal.copy_for_tmux, text);
    send(&sequence);
}

int terminal_run(char *const *arguments)
{
    leave_screen();
    const int status = tty_run(arguments);
    enter_screen();
    return status;
}
