#include "tui/terminal/escape.h"

/* GNU screen holds a control string in a buffer of fixed size, and prints whatever does not fit. */
enum { SCREEN_STRING_LIMIT = 750, PASSED_AT_A_TIME = 200 };

static const char ask_for_identity[] = "\033[>c";

/* Over SSH only TERM arrives, and an older tmux calls itself screen too. So whatever is sent when
 * this holds must also do no harm in tmux. */
static bool may_be_gnu_screen(void)
{
    const char *name = getenv("TERM");
    return getenv("STY") || (!getenv("TMUX") && name && text_starts(text_of(name), "screen"));
}

/* GNU screen hands the contents of device control strings to the terminal that it runs in. */
static void append_passed_on(Buffer *into, Text sequence)
{
    for (; sequence.length; sequence = text_after(sequence, PASSED_AT_A_TIME)) {
        const Text part = text_first(sequence, MIN(sequence.length, (size_t)PASSED_AT_A_TIME));
        buffer_format(into, "\033P%.*s\033\\", TEXT_ARGS(part));
    }
}

void escape_input_modes(Buffer *into, bool on, bool with_mouse)
{
    if (with_mouse)
        buffer_append(into, text_of(on ? "\033[?1000h\033[?1006h" : "\033[?1006l\033[?1000l"));
    const Text paste_mode = text_of(on ? "\033[?2004h" : "\033[?2004l");
    buffer_append(into, paste_mode);
    /* GNU screen 4 does not know this mode, but lets the marks through to the program. */
    if (may_be_gnu_screen())
        append_passed_on(into, paste_mode);
}

static void append_base64(Buffer *into, Text text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; text.length; text = text_after(text, 3)) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < text.length ? (unsigned char)text.at[i] : 0U);
        for (size_t i = 0; i < 4; i++)
            ARRAY_PUSH(into, i <= text.length ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
}

void escape_copy(Buffer *into, Buffer *for_tmux, Text text)
{
    const Text introducer = text_of("\033]52;c;");
    Buffer rest = {0};
    append_base64(&rest, text);
    ARRAY_PUSH(&rest, '\a');
    if (may_be_gnu_screen()) {
        /* With the introducer apart, tmux cannot take the first part for the whole text. */
        append_passed_on(into, introducer);
        append_passed_on(into, buffer_text(&rest));
    }
    const bool is_safe =
        !may_be_gnu_screen() || introducer.length + rest.count <= SCREEN_STRING_LIMIT;
    buffer_append(is_safe ? into : for_tmux, introducer);
    buffer_append(is_safe ? into : for_tmux, buffer_text(&rest));
    if (!is_safe)
        buffer_append(into, text_of(ask_for_identity));
    ARRAY_FREE(&rest);
}
