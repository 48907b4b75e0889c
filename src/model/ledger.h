/* A table of values with a column for each metric. Columns grow on first use, and whatever was
 * never written reads as zero. Doubles keep whole numbers exact up to 2^53. */
#ifndef MODEL_LEDGER_H
#define MODEL_LEDGER_H

#include "base/array.h"

typedef uint32_t MetricId;

/* A comparison gives each metric a second column, for the base. */
enum { METRIC_LIMIT = 64, COLUMN_LIMIT = 2 * METRIC_LIMIT };

typedef ARRAY(double) LedgerColumn;

/* Starts zeroed. */
typedef struct {
    ARRAY(LedgerColumn) columns;
} Ledger;

static inline double ledger_get(const Ledger *ledger, size_t row, MetricId metric)
{
    if (metric >= ledger->columns.count || row >= ledger->columns.at[metric].count)
        return 0;
    return ledger->columns.at[metric].at[row];
}

/* ledger_add() for a cell that is not there yet. */
void ledger_add_new(Ledger *ledger, size_t row, MetricId metric, double value);

static inline void ledger_add(Ledger *ledger, size_t row, MetricId metric, double value)
{
    if (metric < ledger->columns.count && row < ledger->columns.at[metric].count)
        ledger->columns.at[metric].at[row] += value;
    else if (value != 0)
        ledger_add_new(ledger, row, metric, value);
}

/* A column of at least this many rows, for filling in bulk. Valid until the ledger next grows. */
double *ledger_column(Ledger *ledger, MetricId metric, size_t rows);
void ledger_free(Ledger *ledger);

#endif
