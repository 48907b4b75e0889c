#include "tui/widgets/grid.h"

#include "base/unicode.h"

#include <math.h>

enum { EIGHTHS = 8 };

Canvas grid_reset(Grid *grid, int width, int height)
{
    grid->width = width;
    grid->height = height;
    ARRAY_EXTEND(&grid->cells, (size_t)width * (size_t)height, 0);
    const Canvas whole = {grid, 0, 0, width, height};
    canvas_fill(whole, ' ', STYLE(PLAIN));
    return whole;
}

void grid_free(Grid *grid)
{
    ARRAY_FREE(&grid->cells);
    *grid = (Grid){0};
}

char glyph_stand_in(uint32_t character)
{
    static const struct {
        uint32_t glyph;
        char stand_in;
    } glyphs[] = {
        {GLYPH_EDGE, '|'},      {GLYPH_CURSOR, '>'}, {GLYPH_ELLIPSIS, '~'},     {GLYPH_UP, '^'},
        {GLYPH_DOWN, 'v'},      {GLYPH_CLOSED, '+'}, {GLYPH_OPEN, 'v'},         {GLYPH_RULE, '-'},
        {GLYPH_DIVIDER, '|'},   {GLYPH_BODY, '.'},   {GLYPH_INLINED_EDGE, ':'}, {GLYPH_CALLS, '>'},
        {GLYPH_CALLED_BY, '<'}, {GLYPH_TIMES, 'x'},  {GLYPH_DOT, '.'},
    };
    /* Bars grow in eighths to a full cell, and then narrow in eighths. */
    static const char bars[] = "___::==###==::";
    if (character >= GLYPH_LOWEST && character < GLYPH_EDGE)
        return bars[character - GLYPH_LOWEST];
    for (size_t i = 0; character > '~' && i < COUNT_OF(glyphs); i++) {
        if (glyphs[i].glyph == character)
            return glyphs[i].stand_in;
    }
    return 0;
}

void grid_row_text(const Grid *grid, int y, bool ascii, Buffer *into)
{
    const size_t start = into->count;
    for (int x = 0; x < grid->width; x++) {
        const Cell *cell = grid_cell(grid, x, y);
        if (ascii && glyph_stand_in(cell->character))
            ARRAY_PUSH(into, glyph_stand_in(cell->character));
        else if (cell->character)
            unicode_append(into, cell->character == GLYPH_BODY ? ' ' : cell->character);
        for (size_t i = 0; i < CELL_MARKS && cell->marks[i]; i++)
            unicode_append(into, cell->marks[i]);
    }
    while (into->count > start && ARRAY_LAST(into) == ' ')
        into->count--;
}

Text take_columns(Text *text, int columns)
{
    const char *start = text->at;
    for (Text rest = *text;
         rest.length && (columns -= unicode_width(unicode_take_printable(&rest))) >= 0;)
        *text = rest;
    return text_between(start, text->at);
}

Text take_wrapped(Text *rest, int width)
{
    const Text whole = *rest;
    Text row = take_columns(rest, MAX(width, 2));
    const char *blank =
        rest->length ? text_find_last_char(text_after(row, row.length / 2), ' ') : NULL;
    if (blank) {
        row = text_between(row.at, blank + 1);
        *rest = text_after(whole, row.length);
    }
    return row;
}

Canvas canvas_part(Canvas canvas, int x, int y, int width, int height)
{
    const int left = CLAMP(x, 0, canvas.width);
    const int top = CLAMP(y, 0, canvas.height);
    return (Canvas){canvas.grid, canvas.x + left, canvas.y + top,
                    CLAMP(x + width, left, canvas.width) - left,
                    CLAMP(y + height, top, canvas.height) - top};
}

Canvas canvas_take_top(Canvas *canvas, int height)
{
    const Canvas strip = canvas_part(*canvas, 0, 0, canvas->width, height);
    canvas->y += strip.height;
    canvas->height -= strip.height;
    return strip;
}

Canvas canvas_take_bottom(Canvas *canvas, int height)
{
    const Canvas strip = canvas_part(*canvas, 0, canvas->height - height, canvas->width, height);
    canvas->height -= strip.height;
    return strip;
}

Canvas canvas_take_left(Canvas *canvas, int width)
{
    const Canvas strip = canvas_part(*canvas, 0, 0, width, canvas->height);
    canvas->x += strip.width;
    canvas->width -= strip.width;
    return strip;
}

Canvas canvas_take_right(Canvas *canvas, int width)
{
    const Canvas strip = canvas_part(*canvas, canvas->width - width, 0, width, canvas->height);
    canvas->width -= strip.width;
    return strip;
}

bool canvas_contains(Canvas canvas, int x, int y)
{
    return x >= canvas.x && x < canvas.x + canvas.width && y >= canvas.y &&
           y < canvas.y + canvas.height;
}

/* Writing over half of a wide character takes the other half with it. */
static inline void split_wide_at(Grid *grid, int x, int y)
{
    if (x > 0 && x < grid->width && !grid_cell(grid, x, y)->character) {
        for (Cell *half = grid_cell(grid, x - 1, y); half <= grid_cell(grid, x, y); half++)
            *half = (Cell){.character = ' ', .style = half->style};
    }
}

void canvas_fill(Canvas canvas, uint32_t character, Style style)
{
    for (int y = canvas.y; canvas.width && y < canvas.y + canvas.height; y++) {
        split_wide_at(canvas.grid, canvas.x, y);
        split_wide_at(canvas.grid, canvas.x + canvas.width, y);
        Cell *row = grid_cell(canvas.grid, canvas.x, y);
        for (int x = 0; x < canvas.width; x++)
            row[x] = (Cell){.character = character, .style = style};
    }
}

void canvas_restyle(Canvas canvas, Style style)
{
    for (int y = canvas.y; y < canvas.y + canvas.height; y++) {
        for (int x = canvas.x; x < canvas.x + canvas.width; x++)
            grid_cell(canvas.grid, x, y)->style = style;
    }
}

void canvas_glyph(Canvas canvas, int x, int y, uint32_t character, Style style)
{
    canvas_fill(canvas_part(canvas, x, y, 1, 1), character, style);
}

static void add_mark(Cell *cell, uint32_t mark)
{
    size_t count = 0;
    while (count < CELL_MARKS && cell->marks[count])
        count++;
    if (count < CELL_MARKS)
        cell->marks[count] = mark;
}

/* Most text is ASCII, which can be written as a run. Returns the last cell, or NULL. */
static Cell *write_ascii(Canvas *canvas, Style style, Text *text)
{
    const int most = canvas->height ? (int)MIN(text->length, (size_t)canvas->width) : 0;
    int count = 0;
    while (count < most && text->at[count] >= ' ' && text->at[count] <= '~')
        count++;
    if (!count)
        return NULL;
    Cell *cells = grid_cell(canvas->grid, canvas->x, canvas->y);
    split_wide_at(canvas->grid, canvas->x, canvas->y);
    split_wide_at(canvas->grid, canvas->x + count, canvas->y);
    for (int i = 0; i < count; i++)
        cells[i] = (Cell){.character = (uint32_t)text->at[i], .style = style};
    canvas_take_left(canvas, count);
    *text = text_after(*text, (size_t)count);
    return &cells[count - 1];
}

void canvas_write(Canvas *canvas, Style style, Text text)
{
    Cell *last = write_ascii(canvas, style, &text);
    while (text.length && canvas->height) {
        const uint32_t character = unicode_take_printable(&text);
        const int width = unicode_width(character);
        if (!width) {
            if (last)
                add_mark(last, character);
            continue;
        }
        if (width > canvas->width) {
            const bool has_room = canvas_take_left(canvas, 1).width;
            if (has_room || last)
                canvas_fill((Canvas){canvas->grid, canvas->x - 1, canvas->y, 1, 1}, GLYPH_ELLIPSIS,
                            style);
            return;
        }
        last = grid_cell(canvas->grid, canvas->x, canvas->y);
        canvas_fill((Canvas){canvas->grid, canvas->x, canvas->y, width, 1}, 0, style);
        last->character = character;
        canvas_take_left(canvas, width);
    }
}

void canvas_print(Canvas *canvas, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_vformat(format, arguments);
    va_end(arguments);
    canvas_write(canvas, style, text_of(text));
    free(text);
}

void canvas_write_tail(Canvas *canvas, Style style, Text text)
{
    const int excess = (int)unicode_text_width(text) - canvas->width;
    if (excess > 0) {
        /* Half of a wide character cannot give way. */
        if (unicode_text_width(take_columns(&text, excess + 1)) <= (size_t)excess)
            take_columns(&text, 2);
        canvas_fill(canvas_take_left(canvas, 1), GLYPH_ELLIPSIS, style);
    }
    canvas_write(canvas, style, text);
}

bool canvas_write_right(Canvas *canvas, Style style, Text text)
{
    const size_t width = unicode_text_width(text);
    if (width > (size_t)canvas->width)
        return false;
    Canvas end = canvas_take_right(canvas, (int)width);
    canvas_write(&end, style, text);
    return true;
}

Canvas canvas_rule(Canvas canvas)
{
    Canvas row = canvas_take_top(&canvas, 1);
    canvas_fill(row, GLYPH_RULE, STYLE(DIM));
    canvas_take_left(&row, 1);
    return row;
}

void canvas_bar(Canvas canvas, Style style, double fraction)
{
    const int eighths = (int)lround(fmin(fraction, 1) * canvas.width * EIGHTHS);
    canvas_fill(canvas_part(canvas, 0, 0, eighths / EIGHTHS, 1), GLYPH_FULL, style);
    if (eighths % EIGHTHS)
        canvas_glyph(canvas, eighths / EIGHTHS, 0,
                     GLYPH_FULL + EIGHTHS - (uint32_t)(eighths % EIGHTHS), style);
}
