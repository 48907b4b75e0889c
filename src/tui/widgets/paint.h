/* How one frame looks, in an icicle or on the timeline. */
#ifndef TUI_WIDGETS_PAINT_H
#define TUI_WIDGETS_PAINT_H

#include "report/units.h"
#include "tui/session.h"
#include "tui/widgets/grid.h"

/* The function's colour, or in a comparison that of its change; faded when a search passes it
 * over. `costs` may be NULL for the function's colour always. */
Style paint_style(Session *session, FunctionId function, const Cost *costs, MetricId metric);

/* Fewer letters of a name say nothing, so a frame without room for these stays blank. */
enum { FEWEST_LETTERS = 3, FEWEST_FOR_ELLIPSIS = 5 };

/* Draws a frame without its name, and leaves the canvas as the room for that. */
void paint_body(Canvas *canvas, Style style, char mark);
/* Writes a figure between blanks at a frame's right end, unless the name needs the room. */
void paint_figure_if_room(Canvas *canvas, Style style, const char *figure, size_t kept_for_name);
/* Fills a one-row canvas with an edge, which is dotted for an inlined function, the name as far as
 * it fits, and at the right `figure` if there is room to spare. `mark` is a character to stand
 * before the name, or 0. */
void paint_frame(Canvas canvas, Style style, char mark, const Session *session, FunctionId function,
                 const char *figure);
/* Stands in for a view that has nothing to show. `what` is a phrase such as "no timeline". */
void paint_absence(Canvas canvas, const char *what);
/* Marks a row of a table as the selected one. */
void paint_cursor_row(Canvas row);

/* Writes a function's name, shortened for the room there is, as canvas_write() does. */
void paint_name(Canvas *canvas, Style style, const Session *session, FunctionId function);
/* The same in a row of a list or table: it stands out if the search matches it, and its place
 * follows if there is room or need. */
void paint_listed_name(Canvas *canvas, const Session *session, FunctionId function);
/* Takes a column of this width from the row's left, and writes a figure at its right end. */
void paint_figure(Canvas *row, int width, Style style, Human figure);

#endif
