/* A page of text over the view: help, details or warnings. Lines wrap, and the page scrolls. */
#ifndef TUI_WIDGETS_PAGER_H
#define TUI_WIDGETS_PAGER_H

#include "tui/widgets/scroller.h"

typedef struct {
    char *label, *text; /* A heading has no text. */
} PagerLine;

/* Starts zeroed, which is closed. */
typedef struct {
    ARRAY(PagerLine) lines;
    int label_width;
    int column_width;  /* If set, short lines flow into as many columns as fit. */
    size_t lead_lines; /* So many lines come first, across the whole page. */
    Scroller scroller;
} Pager;

void pager_heading(Pager *pager, const char *heading);
void pager_line(Pager *pager, const char *label, Text text);
void pager_close(Pager *pager);

void pager_draw(Pager *pager, Canvas canvas);

#endif
