/* What a listing's rows say, on the screen and in print. */
#ifndef TUI_SOURCE_LISTING_TEXT_H
#define TUI_SOURCE_LISTING_TEXT_H

#include "report/units.h"
#include "tui/session.h"
#include "tui/source/listing.h"

#include <stdio.h>

typedef enum { FIGURE_SELF, FIGURE_TOTAL, FIGURE_SHARE, FIGURE_BEFORE, FIGURE_CHANGE } FigureKind;

/* A column of figures. */
typedef struct {
    const char *heading;
    FigureKind kind;
    MetricId metric;
    int width;
} Figure;

enum { MOST_FIGURES = 6 };

typedef struct {
    Figure at[MOST_FIGURES];
    size_t count;
} Figures;

/* None when no row costs anything. */
Figures listing_figures(const Listing *listing, const Session *session);
/* Empty for a row without that cost. */
Human listing_figure(const Listing *listing, const Session *session, size_t row, Figure figure);

/* Appends the row's line number or address, as wide as any other's, with blanks around it. */
void listing_append_number(Buffer *into, const Listing *listing, size_t index);
/* Appends its text, with tabs as blanks; or, where there is none, what the line calls. */
void listing_append_text(Buffer *into, const Listing *listing, const Session *session,
                         size_t index);

/* Writes the rows from the function's start to its last cost. */
void listing_print(const Listing *listing, const Session *session, FILE *out);

#endif
