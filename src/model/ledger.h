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

static inline void ledger_add(Ledger *ledger, size_t row, MetricId metric, double value)
{
    if (value == 0)
        return;
    ARRAY_EXTEND(&ledger->columns, (size_t)metric + 1, 0);
    LedgerColumn *column = &ledger->columns.at[metric];
    if (row == column->count) {
        ARRAY_PUSH(column, value);
    } else {
        ARRAY_EXTEND(column, row + 1, 0);
        column->at[row] += value;
    }
}

static inline void ledger_free(Ledger *ledger)
{
    ARRAY_EACH (column, &ledger->columns)
        ARRAY_FREE(column);
    ARRAY_FREE(&ledger->columns);
}

#endif
