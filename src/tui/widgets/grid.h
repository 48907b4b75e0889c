/* A screen as plain cells. Views draw into it; the terminal shows it, --print writes it, and
 * tests read it. Text becomes safe to show on its way in. */
#ifndef TUI_WIDGETS_GRID_H
#define TUI_WIDGETS_GRID_H

#include "report/palette.h"

/* What a cell means. tui/terminal/theme.c decides how that looks. */
typedef enum __attribute__((packed)) {
    ROLE_PLAIN,
    ROLE_DIM,
    ROLE_STRONG,
    ROLE_ACCENT,
    ROLE_WARNING,
    ROLE_GREW,
    ROLE_SHRANK,
    ROLE_BAND, /* The top and bottom lines. */
    ROLE_BAND_STRONG,
    ROLE_CHOSEN, /* The current metric or view. */
    ROLE_CURSOR,
    ROLE_ECHO, /* The cursor in another pane, or on what stands in for a hidden frame. */
    ROLE_FRAME,
    ROLE_MATCH,
    ROLE_FADED, /* A frame that a search passed over, or that lies above the zoom. */
    ROLE_BAR,
    ROLE_AREA, /* A band of a chart: a pattern, on its colour where there is one. */
    ROLE_COUNT,
} Role;

typedef struct {
    Role role;
    Swatch swatch; /* For frames and bars. */
} Style;

static inline bool role_is_frame(Role role)
{
    return role == ROLE_FRAME || role == ROLE_MATCH;
}

#define STYLE(name) ((Style){.role = ROLE_##name})

enum {
    GLYPH_EDGE = 0x258f,
    GLYPH_FULL = 0x2588,   /* The seven after it are ever narrower, down to GLYPH_EDGE. */
    GLYPH_LOWEST = 0x2581, /* The seven after it are ever taller, up to GLYPH_FULL. */
    GLYPH_ELLIPSIS = 0x2026,
    GLYPH_CURSOR = 0x25ba,
    GLYPH_UP = 0x25b2,
    GLYPH_DOWN = 0x25bc,
    GLYPH_CLOSED = 0x25b8,
    GLYPH_OPEN = 0x25be,
    GLYPH_CALLS = 0x203a,
    GLYPH_CALLED_BY = 0x2039,
    GLYPH_TIMES = 0xd7,
    GLYPH_DOT = 0xb7,
    GLYPH_RULE = 0x2500,
    GLYPH_INLINED_EDGE = 0x2506,
    GLYPH_DIVIDER = 0x2502,
    /* The body of a frame: a blank where colour or underlining shows it. A noncharacter. */
    GLYPH_BODY = 0xfdd0,
};

/* As many combining characters as curses keeps in a cell. */
enum { CELL_MARKS = 4 };

typedef struct {
    uint32_t character;         /* 0 for the right half of a wide one. */
    uint32_t marks[CELL_MARKS]; /* Combining characters, then zeros. */
    Style style;
} Cell;

/* Starts zeroed. */
typedef struct {
    int width, height;
    ARRAY(Cell) cells;
} Grid;

/* A rectangle of a grid, with its own coordinates. Whatever falls outside is cut off. */
typedef struct {
    Grid *grid;
    int x, y, width, height;
} Canvas;

/* Clears the grid at this size, and returns all of it. */
Canvas grid_reset(Grid *grid, int width, int height);
void grid_free(Grid *grid);

static inline Cell *grid_cell(const Grid *grid, int x, int y)
{
    return &grid->cells.at[(size_t)y * (size_t)grid->width + (size_t)x];
}

/* Appends a row as text, without trailing blanks; with `ascii`, glyphs become their stand-ins. */
void grid_row_text(const Grid *grid, int y, bool ascii, Buffer *into);
/* The ASCII that stands in for a glyph, or 0 for any other character. */
char glyph_stand_in(uint32_t character);

/* Takes as much of a text as fits in this many columns. */
Text take_columns(Text *text, int columns);
/* The same, but at least a character, and up to a blank where there is one in the second half. */
Text take_wrapped(Text *rest, int width);

Canvas canvas_part(Canvas canvas, int x, int y, int width, int height);
/* These cut a strip off the canvas and return it. */
Canvas canvas_take_top(Canvas *canvas, int height);
Canvas canvas_take_bottom(Canvas *canvas, int height);
Canvas canvas_take_left(Canvas *canvas, int width);
Canvas canvas_take_right(Canvas *canvas, int width);
/* Takes the grid's coordinates. */
bool canvas_contains(Canvas canvas, int x, int y);

void canvas_fill(Canvas canvas, uint32_t character, Style style);
void canvas_restyle(Canvas canvas, Style style);
void canvas_glyph(Canvas canvas, int x, int y, uint32_t character, Style style);

/* These write on the first row, and leave the canvas as what remains of it to their right. Text
 * that does not fit ends in an ellipsis. */
void canvas_write(Canvas *canvas, Style style, Text text);
void canvas_print(Canvas *canvas, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
/* For paths, whose end says the most: it is the start that gives way. */
void canvas_write_tail(Canvas *canvas, Style style, Text text);
/* Writes at the right end if all of it fits, and leaves what remains to its left. */
bool canvas_write_right(Canvas *canvas, Style style, Text text);
/* Draws a rule across the first row, and returns the room for a caption on it. */
Canvas canvas_rule(Canvas canvas);
/* A bar across this fraction of the first row, in eighths of a cell. */
void canvas_bar(Canvas canvas, Style style, double fraction);

#endif
