#include "model/ledger.h"

double *ledger_column(Ledger *ledger, MetricId metric, size_t rows)
{
    ARRAY_EXTEND(&ledger->columns, (size_t)metric + 1, 0);
    LedgerColumn *column = &ledger->columns.at[metric];
    ARRAY_EXTEND(column, MAX(rows, 1), 0);
    return column->at;
}

void ledger_add_new(Ledger *ledger, size_t row, MetricId metric, double value)
{
    enum { ROWS_AT_ONCE = 128 };
    ledger_column(ledger, metric, (row / ROWS_AT_ONCE + 1) * ROWS_AT_ONCE)[row] = value;
}

void ledger_free(Ledger *ledger)
{
    ARRAY_EACH (column, &ledger->columns)
        ARRAY_FREE(column);
    ARRAY_FREE(&ledger->columns);
}
