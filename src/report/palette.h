/* The colours of frames, on the screen and in SVG. A hue stands for a module, and its shades set
 * neighbours apart. All are light enough for black text, whatever the page behind them. */
#ifndef REPORT_PALETTE_H
#define REPORT_PALETTE_H

#include "model/symbols.h"

enum {
    ANSI_BLACK,
    ANSI_RED,
    ANSI_GREEN,
    ANSI_YELLOW,
    ANSI_BLUE,
    ANSI_MAGENTA,
    ANSI_CYAN,
    ANSI_WHITE
};

typedef uint8_t Swatch;

enum { SWATCH_NEUTRAL = 0 };

/* Starts as (Palette){.symbols = symbols}. Hues are dealt out in the order that modules are asked
 * for, so the first few, which are the most prominent, never share one. */
typedef struct {
    const Symbols *symbols;
    Dict families;
    ARRAY(Swatch) swatch_plus_one; /* By function. */
} Palette;

void palette_free(Palette *palette);

/* The same for as long as the palette lives. */
Swatch palette_function(Palette *palette, FunctionId function);
/* Orange for growth and blue for shrinkage, which every common colour blindness tells apart;
 * deeper as the change grows against the larger of the two. */
Swatch palette_change(double before, double after);
/* For the bands of a chart, which need a hue each whatever their modules. */
Swatch palette_series(size_t index);

/* An index of xterm's 256 colours, of ANSI's 8, and 0xRRGGBB. */
int swatch_xterm(Swatch swatch);
int swatch_ansi(Swatch swatch);
uint32_t swatch_rgb(Swatch swatch);
/* For one of xterm's colours from 16 on, which are the same everywhere. */
uint32_t xterm_rgb(int colour);

#endif
