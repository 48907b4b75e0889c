#include "tui/terminal/theme.h"

enum { OWN = COLOUR_DEFAULT, SWATCH = -2 };
enum { BOLD = LOOK_BOLD, REVERSE = LOOK_REVERSE, UNDERLINE = LOOK_UNDERLINE, DIM = LOOK_DIM };

/* Text on the terminal's own background uses middle tones, which show on dark and on light. */
static const Look looks[ROLE_COUNT][COLOURS_256 + 1] = {
    /* No colours, 8, and 256. */
    [ROLE_PLAIN] = {{OWN, OWN, 0}, {OWN, OWN, 0}, {OWN, OWN, 0}},
    [ROLE_DIM] = {{OWN, OWN, 0}, {OWN, OWN, DIM}, {244, OWN, 0}},
    [ROLE_STRONG] = {{OWN, OWN, BOLD}, {OWN, OWN, BOLD}, {OWN, OWN, BOLD}},
    [ROLE_ACCENT] = {{OWN, OWN, BOLD}, {ANSI_CYAN, OWN, BOLD}, {33, OWN, BOLD}},
    [ROLE_WARNING] = {{OWN, OWN, BOLD | REVERSE}, {ANSI_WHITE, ANSI_RED, BOLD}, {231, 160, BOLD}},
    [ROLE_GREW] = {{OWN, OWN, 0}, {ANSI_YELLOW, OWN, 0}, {166, OWN, 0}},
    [ROLE_SHRANK] = {{OWN, OWN, 0}, {ANSI_CYAN, OWN, 0}, {32, OWN, 0}},
    [ROLE_BAND] = {{OWN, OWN, 0}, {OWN, OWN, 0}, {250, 236, 0}},
    [ROLE_BAND_STRONG] = {{OWN, OWN, BOLD}, {OWN, OWN, BOLD}, {231, 236, BOLD}},
    /* Not bold with colours: lit frames are many, and a change of weight costs bytes. */
    [ROLE_CHOSEN] = {{OWN, OWN, BOLD}, {ANSI_BLACK, ANSI_YELLOW, 0}, {16, 215, 0}},
    [ROLE_CURSOR] = {{OWN, OWN, BOLD | REVERSE}, {ANSI_WHITE, ANSI_BLUE, BOLD}, {231, 21, BOLD}},
    [ROLE_ECHO] = {{OWN, OWN, REVERSE}, {ANSI_WHITE, ANSI_BLUE, 0}, {231, 61, 0}},
    [ROLE_FRAME] = {{OWN, OWN, UNDERLINE}, {ANSI_BLACK, SWATCH, 0}, {16, SWATCH, 0}},
    [ROLE_MATCH] = {{OWN, OWN, UNDERLINE | BOLD}, {ANSI_BLACK, SWATCH, 0}, {16, SWATCH, BOLD}},
    [ROLE_FADED] = {{OWN, OWN, DIM}, {OWN, OWN, UNDERLINE}, {252, 239, 0}},
    [ROLE_BAR] = {{OWN, OWN, 0}, {SWATCH, OWN, 0}, {SWATCH, OWN, 0}},
    [ROLE_AREA] = {{OWN, OWN, 0}, {ANSI_BLACK, SWATCH, 0}, {242, SWATCH, 0}},
};

Look theme_look(Style style, Colours colours)
{
    Look look = looks[style.role][colours];
    const int16_t swatch =
        (int16_t)(colours == COLOURS_256 ? swatch_xterm(style.swatch) : swatch_ansi(style.swatch));
    if (look.ink == SWATCH)
        look.ink = swatch;
    if (look.paper == SWATCH)
        look.paper = swatch;
    return look;
}
