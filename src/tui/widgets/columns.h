/* The figures beside each name in Top and Tree: which to show in the room there is, what they
 * say, and which one sorts the rows. */
#ifndef TUI_WIDGETS_COLUMNS_H
#define TUI_WIDGETS_COLUMNS_H

#include "model/tree/outline.h"
#include "tui/session.h"
#include "tui/widgets/grid.h"

#include <stdio.h>

typedef enum { SHOW_VALUE, SHOW_SHARE, SHOW_RATIO, SHOW_SPREAD, SHOW_CAUSE, SHOW_BAR } Showing;

typedef struct {
    Measure measure;
    Showing showing;
    int priority; /* Where room is short, the highest numbers are left out first. */
    int least_width;
    int x, width;
} Column;

enum { HEADER_ROWS = 2, UNLIMITED_WIDTH = 1 << 20 };

/* Starts zeroed, but for `totals_first`. */
typedef struct {
    bool totals_first;
    ARRAY(Column) all;
    int names_x;
    uint32_t metrics_left_out; /* For lack of room. */
    Canvas header;

    Measure sort;
    /* What the session's mode called for; when that changes, so does `sort`. */
    Measure natural_sort;
} Columns;

/* Chooses the columns for this width, which may be UNLIMITED_WIDTH, and settles the order. */
void columns_plan(Columns *columns, const Session *session, int width);
void columns_free(Columns *columns);

/* Sorts by the next or previous column; the name counts as the last. */
void columns_step_sort(Columns *columns, int step);
/* Sorts by the column whose heading is at the grid's coordinates. False when none is. */
bool columns_click(Columns *columns, int x, int y);

void columns_draw_header(Columns *columns, const Session *session, Canvas canvas);
/* Draws the figures, with bars relative to `full_bar`, a share. Returns the room for the name. */
Canvas columns_draw_row(const Columns *columns, Session *session, Canvas row, FunctionId function,
                        const Cost *costs, double full_bar);
/* The share that a row's longest bar stands for. */
double columns_bar_share(const Columns *columns, const Session *session, const Cost *costs);

void columns_print_header(Columns *columns, const Session *session, FILE *out);
/* `indent` is in levels. */
void columns_print_row(const Columns *columns, const Session *session, FILE *out,
                       FunctionId function, const Cost *costs, uint32_t indent);

/* The rest is private to the files of the columns. */

/* Columns are left out from the last priority to the first, until the names have room. */
enum {
    PRIORITY_ESSENTIAL,
    PRIORITY_VERY_HIGH,
    PRIORITY_HIGH,
    PRIORITY_MEDIUM,
    PRIORITY_BAR,
    PRIORITY_CALLS,
    PRIORITY_MEAN,
    PRIORITY_LOW,
    PRIORITY_LOWER,
    PRIORITY_VERY_LOW,
    PRIORITY_LOWEST,
    /* Then come the metrics that are not in use, in three rounds with a priority for each. */
    PRIORITY_FURTHER_VALUES,
    PRIORITY_FURTHER_SHARES = PRIORITY_FURTHER_VALUES + METRIC_LIMIT,
    PRIORITY_FURTHER_REST = PRIORITY_FURTHER_SHARES + METRIC_LIMIT,
    /* A count of samples only repeats the cost beside it. */
    PRIORITY_REPEATS = PRIORITY_FURTHER_REST + METRIC_LIMIT,
};

enum { NARROWEST_BAR = 4 };

/* Replaces the columns with all that the session calls for, however many. */
void columns_offer(Columns *columns, const Session *session);
/* The order until the user chooses one. */
Measure columns_natural_sort(const Columns *columns, const Session *session);

#endif
