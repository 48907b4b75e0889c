#include "model/ledger.h"

void ledger_add_new(Ledger *ledger, size_t row, MetricId metric, double value)
{
    enum { ROWS_AT_ONCE = 128 };
    ARRAY_EXTEND(&ledger->columns, (size_t)metric + 1, 0);
    LedgerColumn *column = &ledger->columns.at[metric];
    ARRAY_EXTEND(column, (row / ROWS_AT_ONCE + 1) * ROWS_AT_ONCE, 0);
    column->at[row] = value;
}

void ledger_free(Ledger *ledger)
{
    ARRAY_EACH (column, &ledger->columns)
        ARRAY_FREE(column);
    ARRAY_FREE(&ledger->columns);
}
