/* A printed tree whose figures include those of the rows beneath, and may be rounded. It is held
 * until its last row, because a row's self cost depends on the rows that follow. */
#ifndef PARSERS_SHAPES_ROWS_H
#define PARSERS_SHAPES_ROWS_H

#include "parsers/core/import.h"
#include "parsers/shapes/nesting.h"

enum { ROW_COLUMNS = 2 };

typedef struct {
    double total, self;
    float margin; /* How far rounding may have moved each of the two. */
} Figure;

typedef struct {
    uint32_t parent;     /* An earlier row, or NONE. */
    FunctionId function; /* NONE for a heading, which is no frame. */
    StackId stack;       /* Set by rows_place(). */
    Figure figures[ROW_COLUMNS];
} Row;

/* Starts zeroed. */
typedef struct {
    ARRAY(Row) all;
    Nesting nesting;
    size_t placed;
} Rows;

/* One column of figures, and what it becomes. */
typedef struct {
    size_t index;
    MetricId metric;
    double scale; /* The metric's units in one of the column's. */
} RowColumn;

/* Which of the printed figures decide a row's self cost. */
typedef enum {
    /* Self is what a row has beyond the rows beneath it and their rounding. */
    ROWS_BY_TOTALS,
    /* The same, where the rows beneath a function are its callers. */
    ROWS_INVERTED,
    /* Totals first, then selves. From the top down, parts that exceed their whole are scaled to
     * fit, and what they fall short by goes to "[rounding]". */
    ROWS_BY_SHARES,
    /* Selves as they are. What a total has beyond its parts and their rounding is "[not listed]".
     */
    ROWS_BY_SELVES,
} RowRule;

/* The row is valid until the next one is added. */
Row *rows_add(Rows *rows, size_t indent, FunctionId function);
/* Gives the rows that have none yet their stack, with callers above callees. */
void rows_place(Rows *rows, Import *import);
void rows_free(Rows *rows);

/* Replaces the nesting by one in which the rows beneath each row add up to its total less its
 * self cost. True when that put any row beneath another. */
bool rows_infer_nesting(Rows *rows, size_t column);
/* True when the last row, or one above it, lacks more than rounding explains. */
bool rows_end_early(const Rows *rows, size_t column);

/* Adds a column's costs to the profile, in whole units. */
void rows_import(Rows *rows, Import *import, RowRule rule, RowColumn column);

#endif
