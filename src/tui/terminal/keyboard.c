#include "tui/terminal/keyboard.h"

#include "base/clock.h"
#include "base/number.h"
#include "tui/widgets/line_edit.h"

#include <curses.h>

enum { SGR_MOUSE = KEY_MAX + 1000, X10_MOUSE, PASTE_START, PASTE_END };
enum { ESCAPE_MILLISECONDS = 40, SEQUENCE_MILLISECONDS = 200, LONGEST_SEQUENCE = 32 };

/* In application mode, a key of the keypad sends Esc O and its own character plus this. */
enum { KEYPAD_OFFSET = 'j' - '*' };
static const char keypad_keys[] = "*+,-./0123456789\r";

static struct {
    bool is_open, has_line_ended, has_run_dry;
    size_t length;
    int64_t last_byte_at;
} paste;

static const char tmux_identity[] = ">84;";
static bool has_heard_tmux;

static void redefine_key(const char *sequence, int code)
{
    define_key(sequence, 0);
    define_key(sequence, code);
}

/* curses decodes the mouse mode that terminfo names, which under tmux and screen is the old one
 * that ends at column 223. So both kinds of report are parsed here. */
void keyboard_start(void)
{
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_MILLISECONDS);
    define_key(NULL, KEY_MOUSE);
    define_key("\033[<", SGR_MOUSE);
    define_key("\033[M", X10_MOUSE);
    redefine_key("\033[200~", PASTE_START);
    redefine_key("\033[201~", PASTE_END);
    /* terminfo leaves some keys of the keypad out, and gives others names such as "upper left". */
    for (const char *key = keypad_keys; *key; key++)
        redefine_key((char[]){'\033', 'O', (char)(*key + KEYPAD_OFFSET), '\0'}, *key);
}

static int next_byte_of_sequence(void)
{
    timeout(SEQUENCE_MILLISECONDS);
    const int byte = getch();
    nodelay(stdscr, TRUE);
    return byte;
}

/* Reads a control sequence's parameters, and returns its final byte. */
static int read_sequence(Buffer *parameters)
{
    int byte;
    while ((byte = next_byte_of_sequence()) >= ' ' && byte < '@' &&
           parameters->count < LONGEST_SEQUENCE)
        ARRAY_PUSH(parameters, (char)byte);
    return byte;
}

static Event mouse_event(uint64_t button, uint64_t column, uint64_t row)
{
    enum { MODIFIERS = 4 | 8 | 16, LEFT = 0, RIGHT = 2, WHEEL_UP = 64, WHEEL_DOWN = 65 };
    static const int keys[] = {[LEFT] = PRESS_CLICK,
                               [RIGHT] = PRESS_RIGHT_CLICK,
                               [WHEEL_UP] = PRESS_WHEEL_UP,
                               [WHEEL_DOWN] = PRESS_WHEEL_DOWN};
    button &= ~(uint64_t)MODIFIERS;
    return (Event){button < COUNT_OF(keys) ? keys[button] : PRESS_NOTHING,
                   (int)MIN(column, INT16_MAX) - 1, (int)MIN(row, INT16_MAX) - 1};
}

static Event read_sgr_mouse(void)
{
    Buffer parameters = {0};
    const bool is_press = read_sequence(&parameters) == 'M';
    Text rest = buffer_text(&parameters);
    uint64_t numbers[3] = {0};
    for (size_t i = 0; i < COUNT_OF(numbers) && number_take_unsigned(&rest, &numbers[i]); i++)
        text_skip(&rest, ";");
    ARRAY_FREE(&parameters);
    return is_press ? mouse_event(numbers[0], numbers[1], numbers[2]) : (Event){0};
}

static Event read_x10_mouse(void)
{
    uint64_t numbers[3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (uint64_t)(next_byte_of_sequence() - ' ');
    return mouse_event(numbers[0], numbers[1], numbers[2]);
}

/* A sequence that terminfo does not list must not arrive as Esc and a few stray commands. */
static int read_after_escape(void)
{
    static const int by_final[] = {['A'] = PRESS_UP,   ['B'] = PRESS_DOWN, ['C'] = PRESS_RIGHT,
                                   ['D'] = PRESS_LEFT, ['F'] = PRESS_END,  ['H'] = PRESS_HOME};
    static const int by_number[] = {
        [1] = PRESS_HOME, [4] = PRESS_END, [5] = PRESS_PAGE_UP, [6] = PRESS_PAGE_DOWN};
    const int introducer = getch();
    if (introducer != '[' && introducer != 'O') {
        if (introducer != ERR)
            ungetch(introducer);
        return PRESS_ESCAPE;
    }
    Buffer parameters = {0};
    const size_t final = (size_t)read_sequence(&parameters);
    has_heard_tmux |= final == 'c' && text_starts(buffer_text(&parameters), tmux_identity);
    uint64_t number = 0;
    number_take_unsigned(&(Text){parameters.at, parameters.count}, &number);
    ARRAY_FREE(&parameters);
    if (final == '~')
        return number < COUNT_OF(by_number) ? by_number[number] : PRESS_NOTHING;
    return final < COUNT_OF(by_final) ? by_final[final] : PRESS_NOTHING;
}

static int translate(int code)
{
    static const int keys[KEY_MAX] = {
        ['\r'] = PRESS_ENTER,        [KEY_ENTER] = PRESS_ENTER,
        ['\b'] = PRESS_BACKSPACE,    [KEY_BACKSPACE] = PRESS_BACKSPACE,
        [KEY_UP] = PRESS_UP,         [KEY_DOWN] = PRESS_DOWN,
        [KEY_LEFT] = PRESS_LEFT,     [KEY_RIGHT] = PRESS_RIGHT,
        [KEY_PPAGE] = PRESS_PAGE_UP, [KEY_NPAGE] = PRESS_PAGE_DOWN,
        [KEY_HOME] = PRESS_HOME,     [KEY_END] = PRESS_END,
    };
    if (code == PRESS_ESCAPE)
        return read_after_escape();
    if (code < KEY_MAX && keys[code])
        return keys[code];
    return code <= UINT8_MAX ? code : PRESS_NOTHING;
}

/* A paste whose end is lost must not leave the keyboard dead. */
static bool is_pasting(void)
{
    enum { LONGEST_PAUSE_MILLISECONDS = 3000 };
    const int64_t now = clock_milliseconds();
    /* The pause counts only if the keyboard was read meanwhile: the viewer may have been busy. */
    paste.is_open &= !paste.has_run_dry || now - paste.last_byte_at < LONGEST_PAUSE_MILLISECONDS;
    paste.has_run_dry = false;
    paste.last_byte_at = now;
    return paste.is_open;
}

/* Every prompt holds one line, so only the first line of a paste gets through. */
static int translate_pasted(int code)
{
    paste.is_open = code != PASTE_END;
    paste.has_line_ended |= paste.length && (code == '\r' || code == '\n');
    const bool is_text = code >= ' ' && code <= UINT8_MAX && code != PRESS_BACKSPACE;
    if (!is_text || paste.has_line_ended || paste.length == LONGEST_LINE)
        return PRESS_NOTHING;
    paste.length++;
    return PRESS_PASTED + code;
}

static void start_paste(void)
{
    paste.is_open = true;
    paste.has_line_ended = false;
    paste.length = 0;
}

bool keyboard_read(Event *event)
{
    for (int code; (code = getch()) != ERR;) {
        *event = (Event){0};
        if (is_pasting())
            event->key = translate_pasted(code);
        else if (code == PASTE_START)
            start_paste();
        else if (code == SGR_MOUSE)
            *event = read_sgr_mouse();
        else if (code == X10_MOUSE)
            *event = read_x10_mouse();
        else
            event->key = translate(code);
        if (event->key != PRESS_NOTHING)
            return true;
    }
    paste.has_run_dry = true;
    return false;
}

bool keyboard_heard_tmux(void)
{
    const bool has_heard = has_heard_tmux;
    has_heard_tmux = false;
    return has_heard;
}
