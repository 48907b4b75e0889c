#include "model/matrix.h"

static void widen(Ledger *ledger, size_t width)
{
    const size_t old_width = ledger->width;
    ARRAY_EXTEND(&ledger->cells, ledger->rows * width, 0);
    for (size_t row = ledger->rows; row--;) {
        double *cells = &ledger->cells.at[row * width];
        memmove(cells, &ledger->cells.at[row * old_width], old_width * sizeof *cells);
        memset(cells + old_width, 0, (width - old_width) * sizeof *cells);
    }
    ledger->width = width;
}

void ledger_grow(Ledger *ledger, size_t rows, size_t width)
{
    enum { ROWS_AT_ONCE = 128 };
    if (width > ledger->width)
        widen(ledger, width);
    if (rows > ledger->rows) {
        ledger->rows = (rows / ROWS_AT_ONCE + 1) * ROWS_AT_ONCE;
        ARRAY_EXTEND(&ledger->cells, MAX(ledger->rows * ledger->width, 1), 0);
    }
}

double ledger_sum(const Ledger *ledger, MetricId metric)
{
    double total = 0;
    for (size_t row = 0, rows = metric < ledger->width ? ledger->rows : 0; row < rows; row++)
        total += ledger->cells.at[row * ledger->width + metric];
    return total;
}

void ledger_free(Ledger *ledger)
{
    ARRAY_FREE(&ledger->cells);
    *ledger = (Ledger){0};
}
