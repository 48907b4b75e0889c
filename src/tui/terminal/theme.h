/* How each style looks with 256 colours, with 8, and with none. */
#ifndef TUI_TERMINAL_THEME_H
#define TUI_TERMINAL_THEME_H

#include "tui/widgets/grid.h"

typedef enum { COLOURS_NONE, COLOURS_8, COLOURS_256 } Colours;

enum { LOOK_BOLD = 1, LOOK_REVERSE = 2, LOOK_UNDERLINE = 4, LOOK_DIM = 8 };
enum { COLOUR_DEFAULT = -1 };

typedef struct {
    int16_t ink, paper;
    uint8_t attributes;
} Look;

Look theme_look(Style style, Colours colours);

#endif
