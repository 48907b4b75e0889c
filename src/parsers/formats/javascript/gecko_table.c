#include "parsers/formats/javascript/gecko_table.h"

#include <math.h>

/* Rows can precede their schema, and are then kept up to this width. */
enum { MOST_POSITIONS = 16 };

static const char *const column_names[GECKO_COLUMNS] = {
    [GECKO_STACK] = "stack",
    [GECKO_TIME] = "time",
    [GECKO_TIME_DELTAS] = "timeDeltas",
    [GECKO_WEIGHT] = "weight",
    [GECKO_CPU_DELTA] = "threadCPUDelta",
    [GECKO_CATEGORY] = "category",
    [GECKO_PREFIX] = "prefix",
    [GECKO_PREFIX_OFFSET] = "prefixOffset",
    [GECKO_FRAME] = "frame",
    [GECKO_LOCATION] = "location",
    [GECKO_FUNC] = "func",
    [GECKO_LINE] = "line",
    [GECKO_COLUMN] = "column",
    [GECKO_INLINE_DEPTH] = "inlineDepth",
    [GECKO_NAME] = "name",
    [GECKO_RESOURCE] = "resource",
    [GECKO_FILE_NAME] = "fileName",
    [GECKO_SOURCE] = "source",
    [GECKO_LINE_NUMBER] = "lineNumber",
    [GECKO_COLUMN_NUMBER] = "columnNumber",
    [GECKO_FLAGS] = "flags",
    [GECKO_SOURCE_NAME] = "filename",
    [GECKO_LIBRARY] = "lib",
};

/* Gecko's rows, by position. */
typedef struct {
    Numbers cells[MOST_POSITIONS];
    GeckoColumn column_at[MOST_POSITIONS];
    size_t count; /* Of whole rows. */
    bool has_schema;
} RowData;

/* GECKO_COLUMNS for one that is not kept. */
static GeckoColumn column_named(Text name)
{
    GeckoColumn column = 0;
    while (column < GECKO_COLUMNS && !text_is(name, column_names[column]))
        column++;
    return column;
}

static inline double read_cell(Cursor *json)
{
    if (cursor_kind(json) == CURSOR_NUMBER)
        return cursor_number(json);
    cursor_skip(json);
    return NAN;
}

/* Makes up for the nulls before a cell, which take no room until then. */
static inline void fill_up(Numbers *column, size_t count)
{
    while (column->count < count)
        ARRAY_PUSH(column, NAN);
}

/* Returns its length. Many columns are all null, so the nulls at the end are left out. */
static size_t read_column(Cursor *json, Numbers *column)
{
    size_t length = column->count;
    CURSOR_EACH_ITEM (json) {
        while (cursor_take_literal(json, "null,"))
            length++;
        if (cursor_kind(json) == CURSOR_NUMBER) {
            fill_up(column, length);
            cursor_append_number_run(json, column);
            length = column->count;
        } else {
            cursor_skip(json);
            length += cursor_ok(json);
        }
    }
    return length;
}

static void read_schema(Cursor *json, RowData *rows)
{
    rows->has_schema = true;
    CURSOR_EACH_KEY (json, key) {
        const GeckoColumn column = column_named(key);
        const double position = read_cell(json);
        if (position >= 0 && position < MOST_POSITIONS && cursor_ok(json))
            rows->column_at[(size_t)position] = column;
    }
}

static bool is_kept(const RowData *rows, size_t position)
{
    return position < MOST_POSITIONS &&
           (!rows->has_schema || rows->column_at[position] != GECKO_COLUMNS);
}

static inline void add_cell(RowData *rows, size_t position, double cell)
{
    if (is_kept(rows, position)) {
        fill_up(&rows->cells[position], rows->count);
        ARRAY_PUSH(&rows->cells[position], cell);
    }
}

/* Takes the rows that come next for as long as they hold only whole numbers, as the million rows of
 * a stack table do. */
static void read_plain_rows(Cursor *json, RowData *rows)
{
    for (const char *at = json->input->at; at[0] == ',' && at[1] == '['; json->input->at = ++at) {
        int64_t cells[MOST_POSITIONS];
        size_t count = 0;
        at++;
        do {
            at = count < MOST_POSITIONS ? cursor_scan_digits(at + 1, &cells[count++]) : NULL;
        } while (at && *at == ',');
        if (!at || *at != ']')
            return;
        for (size_t position = 0; position < count; position++)
            add_cell(rows, position, (double)cells[position]);
        rows->count++;
    }
}

static void read_row(Cursor *json, RowData *rows)
{
    size_t position = 0;
    CURSOR_EACH_ITEM (json) {
        if (is_kept(rows, position))
            add_cell(rows, position, read_cell(json));
        else
            cursor_skip(json);
        position++;
    }
    rows->count += cursor_ok(json);
    read_plain_rows(json, rows);
}

static GeckoWeight weight_named(Text name)
{
    return text_is(name, "tracing-ms") ? GECKO_WEIGHS_MILLISECONDS
           : text_is(name, "bytes")    ? GECKO_WEIGHS_BYTES
                                       : GECKO_WEIGHS_SAMPLES;
}

void gecko_table_read(Cursor *json, GeckoTable *table)
{
    RowData rows = {0};
    for (size_t position = 0; position < MOST_POSITIONS; position++)
        rows.column_at[position] = GECKO_COLUMNS;
    CURSOR_EACH_KEY (json, key) {
        const GeckoColumn column = column_named(key);
        if (text_is(key, "schema")) {
            read_schema(json, &rows);
        } else if (text_is(key, "data")) {
            CURSOR_EACH_ITEM (json)
                read_row(json, &rows);
        } else if (text_is(key, "weightType")) {
            table->weight = weight_named(cursor_string(json));
        } else if (column != GECKO_COLUMNS && cursor_kind(json) == CURSOR_ARRAY) {
            const size_t length = read_column(json, &table->columns[column]);
            /* This one counts the samples, and null is the empty stack. */
            fill_up(&table->columns[column], column == GECKO_STACK ? length : 0);
        } else {
            cursor_skip(json);
        }
    }
    for (size_t position = 0; position < MOST_POSITIONS; position++) {
        const GeckoColumn column = rows.column_at[position];
        if (column == GECKO_COLUMNS) {
            ARRAY_FREE(&rows.cells[position]);
        } else {
            ARRAY_FREE(&table->columns[column]);
            fill_up(&rows.cells[position], rows.count);
            rows.cells[position].count = rows.count;
            table->columns[column] = rows.cells[position];
        }
    }
    /* Of a table that is cut short, whole rows can be used, but not some of its columns. */
    table->is_usable = cursor_ok(json) || rows.has_schema;
}

void gecko_table_free(GeckoTable *table)
{
    for (size_t column = 0; column < GECKO_COLUMNS; column++)
        ARRAY_FREE(&table->columns[column]);
}
