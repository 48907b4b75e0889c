#include "tui/widgets/line_edit.h"

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

bool line_edit(Buffer *line, int key)
{
    if (key > PRESS_PASTED)
        key -= PRESS_PASTED;
    if (key == PRESS_BACKSPACE) {
        while (line->count && is_continuation(ARRAY_POP(line)))
            continue;
    } else if (key == CONTROL('u')) {
        line->count = 0;
    } else if (key == CONTROL('w')) {
        Text rest = buffer_text(line);
        text_take_last_word(&rest);
        line->count = rest.length;
    } else if (key < ' ' || key > UINT8_MAX) {
        return false;
    } else if (line->count < LONGEST_LINE) {
        ARRAY_PUSH(line, (char)key);
    }
    return true;
}

void line_draw(Canvas *canvas, const char *prompt, Text line)
{
    canvas_write(canvas, STYLE(BAND_STRONG), text_of(prompt));
    const int caret_width = canvas_take_right(canvas, 1).width;
    canvas_write_tail(canvas, STYLE(BAND_STRONG), line);
    canvas->width += caret_width;
    canvas_fill(canvas_take_left(canvas, 1), '_', STYLE(CURSOR));
}
