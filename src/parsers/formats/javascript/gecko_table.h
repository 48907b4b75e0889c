/* The tables of a Firefox profile. Gecko writes rows under a `schema` that numbers the columns; the
 * processed form has an array for each column. Both are read into columns of numbers. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_GECKO_TABLE_H
#define PARSERS_FORMATS_JAVASCRIPT_GECKO_TABLE_H

#include "parsers/input/cursor.h"

/* The columns that are kept, of whichever table has them. */
typedef enum {
    GECKO_STACK,
    GECKO_TIME,
    GECKO_TIME_DELTAS,
    GECKO_WEIGHT,
    GECKO_CPU_DELTA,
    GECKO_CATEGORY,
    GECKO_PREFIX,
    GECKO_PREFIX_OFFSET,
    GECKO_FRAME,
    GECKO_LOCATION,
    GECKO_FUNC,
    GECKO_LINE,
    GECKO_COLUMN,
    GECKO_INLINE_DEPTH,
    GECKO_NAME,
    GECKO_RESOURCE,
    GECKO_FILE_NAME,
    GECKO_SOURCE,
    GECKO_LINE_NUMBER,
    GECKO_COLUMN_NUMBER,
    GECKO_FLAGS,
    GECKO_SOURCE_NAME,
    GECKO_LIBRARY,
    GECKO_COLUMNS,
} GeckoColumn;

typedef enum { GECKO_WEIGHS_SAMPLES, GECKO_WEIGHS_MILLISECONDS, GECKO_WEIGHS_BYTES } GeckoWeight;

/* Starts zeroed. */
typedef struct {
    Numbers columns[GECKO_COLUMNS];
    GeckoWeight weight;
    bool is_usable; /* The file has it, and what it has of each row is whole. */
} GeckoTable;

void gecko_table_read(Cursor *json, GeckoTable *table);
void gecko_table_free(GeckoTable *table);

/* NaN for null, and for a cell that is not there. */
static inline double gecko_cell(const GeckoTable *table, GeckoColumn column, size_t row)
{
    return row < table->columns[column].count ? table->columns[column].at[row] : NAN;
}

#endif
