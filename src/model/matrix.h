/* A table of values with a column for each metric. It grows on first use, and whatever was never
 * written reads as zero. A row lies together, as it is mostly read and written whole. Doubles keep
 * whole numbers exact up to 2^53. */
#ifndef MODEL_MATRIX_H
#define MODEL_MATRIX_H

#include "base/array.h"

typedef uint32_t MetricId;

/* A comparison gives each metric a second column, for the base. */
enum { METRIC_LIMIT = 64, COLUMN_LIMIT = 2 * METRIC_LIMIT };

/* Starts zeroed. */
typedef struct {
    ARRAY(double) cells;
    size_t rows, width;
} Ledger;

static inline double ledger_get(const Ledger *ledger, size_t row, MetricId metric)
{
    return row < ledger->rows && metric < ledger->width
               ? ledger->cells.at[row * ledger->width + metric]
               : 0;
}

/* Makes room for at least this much. A new column moves every row. */
void ledger_grow(Ledger *ledger, size_t rows, size_t width);

/* A row of at least `width` cells, valid until the ledger next grows. */
static inline double *ledger_row(Ledger *ledger, size_t row, size_t width)
{
    if (row >= ledger->rows || width > ledger->width)
        ledger_grow(ledger, row + 1, width);
    return &ledger->cells.at[row * ledger->width];
}

static inline void ledger_add(Ledger *ledger, size_t row, MetricId metric, double value)
{
    if (row < ledger->rows && metric < ledger->width)
        ledger->cells.at[row * ledger->width + metric] += value;
    else if (value != 0)
        ledger_row(ledger, row, (size_t)metric + 1)[metric] = value;
}

/* The cells of a row as far as the ledger is wide, or NULL for one of zeros. */
static inline const double *ledger_find_row(const Ledger *ledger, size_t row)
{
    return row < ledger->rows ? &ledger->cells.at[row * ledger->width] : NULL;
}

ALWAYS_INLINE void ledger_prefetch(const Ledger *ledger, size_t row)
{
    const double *cells = ledger_find_row(ledger, row);
    if (cells) {
        __builtin_prefetch(cells);
        __builtin_prefetch(cells + ledger->width);
    }
}

static inline void ledger_add_row(Ledger *into, size_t into_row, const Ledger *from,
                                  size_t from_row)
{
    const double *cells = ledger_find_row(from, from_row);
    double *sums = cells ? ledger_row(into, into_row, from->width) : NULL;
    for (size_t metric = 0; cells && metric < from->width; metric++)
        sums[metric] += cells[metric];
}

double ledger_sum(const Ledger *ledger, MetricId metric);
void ledger_free(Ledger *ledger);

#endif
