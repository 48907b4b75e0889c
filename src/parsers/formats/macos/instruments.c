/* A call tree copied from Instruments with Deep Copy. Tabs separate the columns, and the name is
 * indented within the last:
 *
 *     Weight           Self Weight     Symbol Name
 *     2.50 s  100.0%   250.00 ms       main
 *     2.25 s   90.0%   2.25 s           fire_batch
 *
 * Old versions export the same with commas. Some versions print wrong percentages, so they are
 * no source of figures. */
#include "parsers/core/format.h"

#include "parsers/input/amount.h"
#include "parsers/shapes/rows.h"
#include "parsers/shapes/trailing_lines.h"

enum { WEIGHT, COUNT }; /* The columns of figures in a row. */

#define SHARE_ROUNDING 0.1

/* Positions of columns, or NONE. The weight is always the first. */
typedef struct {
    char separator; /* A blank when pasting has lost the real ones. */
    uint32_t self, count, library, name;
    bool self_is_milliseconds; /* Its values then have no unit. */
} Header;

typedef struct {
    Amount weight, self, count;
    Amount share; /* Of the weight, in percent. */
    Text library, name;
    size_t indent;
} Line;

typedef struct {
    Import *import;
    Header header;
    Unit unit;
    Rows rows;
    size_t first_indent;
    bool indents_differ;
    double top_shares; /* The least that the percentages of the top rows add up to. */
} Reader;

static void find_columns(Text line, Header *header)
{
    for (uint32_t column = 0; line.length; column++) {
        const Text title = text_trim(text_take_until(&line, header->separator));
        if (text_starts(title, "Symbol Name"))
            header->name = column;
        else if (text_starts(title, "Self") && !text_find_char(title, '%') && header->self == NONE)
            header->self = column;
        else if (text_is(title, "Count"))
            header->count = column;
        else if (text_is(title, "Library"))
            header->library = column;
    }
}

static bool parse_header(Text line, Header *header)
{
    static const char *const weights[] = {"Weight", "Running Time", "Bytes Used", "Cycles"};
    line = text_trim(line);
    size_t i = 0;
    while (i < COUNT_OF(weights) && !text_starts(line, weights[i]))
        i++;
    const bool has_tabs = text_find_char(line, '\t') != NULL;
    const bool ends_in_name = text_ends(line, "Symbol Name") || text_ends(line, "Symbol Names");
    if (i == COUNT_OF(weights) || text_find_char(line, ';') ||
        !(ends_in_name || (has_tabs && text_find(line, "\tSymbol Name"))))
        return false;
    *header = (Header){' ', NONE, NONE, NONE, NONE, false};
    if (has_tabs || text_find_char(line, ',')) {
        header->separator = has_tabs ? '\t' : ',';
        find_columns(line, header);
    } else if (text_find(line, " Self")) {
        header->self = 1;
    } else if (text_find(line, " Count")) {
        header->count = 1;
    }
    header->self_is_milliseconds =
        text_find(line, "Self (ms)") || (text_starts(line, "Running") && header->self != NONE);
    return true;
}

static bool probe(const Head *head)
{
    if (!text_find(head->text, "Symbol Name"))
        return false;
    Header header;
    for (Text rest = head->text, line; text_take_line(&rest, &line);) {
        if (parse_header(line, &header))
            return true;
    }
    return false;
}

/* An amount, whose unit only a zero may lack, and any percentage after it. */
static bool take_weight(Text *text, Amount *weight, Amount *percent)
{
    if (!amount_take_number(text, weight) ||
        !(amount_take_unit(text, weight) || weight->value == 0))
        return false;
    Text rest = *text;
    Text share = text_take_word(&rest);
    if (text_ends(share, "%") || (text_skip(&rest, " %") && is_digit(*share.at))) {
        amount_take_number(&share, percent);
        *text = rest;
    }
    return true;
}

static bool take_self(Text *text, const Header *header, Amount *self)
{
    const bool is_dash = text_starts(text_trim_start(*text), "-");
    if (!header->self_is_milliseconds && !is_dash)
        return take_weight(text, self, &(Amount){0});
    return amount_take_number(text, self) && (is_dash || amount_take_unit(&(Text){"ms", 2}, self));
}

static bool parse_cells(Text *text, const Header *header, Line *line)
{
    for (uint32_t column = 0; column < header->name; column++) {
        Text cell = text_take_until(text, header->separator);
        if (!text->length || (column == 0 && !take_weight(&cell, &line->weight, &line->share)) ||
            (column == header->self && !take_self(&cell, header, &line->self)) ||
            (column == header->count &&
             (!amount_take_number(&cell, &line->count) || text_trim(cell).length)))
            return false;
        if (column == header->library)
            line->library = text_trim(cell);
    }
    if (header->separator == '\t')
        *text = text_trim_end(text_take_until(text, '\t'));
    return header->name != NONE;
}

static bool parse_words(Text *text, const Header *header, Line *line)
{
    return take_weight(text, &line->weight, &line->share) &&
           (header->self == NONE || take_self(text, header, &line->self)) &&
           (header->count == NONE || amount_take_number(text, &line->count));
}

static bool parse_line(Text text, const Header *header, Line *line)
{
    *line = (Line){.self.unit = UNIT_COUNT};
    if (!(header->separator == ' ' ? parse_words : parse_cells)(&text, header, line))
        return false;
    line->indent = nesting_take_indent(&text);
    line->name = text;
    return text.length > 0;
}

static void check_amount(Reader *reader, const Amount *amount)
{
    if (!import_check_weight(reader->import, amount->value) || amount->unit == UNIT_COUNT)
        return;
    if (reader->unit != UNIT_COUNT && reader->unit != amount->unit)
        input_fail(reader->import->input, "this row is in %s, but those above are in %s",
                   unit_name(amount->unit), unit_name(reader->unit));
    reader->unit = amount->unit;
}

static void add_line(Reader *reader, const Line *line)
{
    check_amount(reader, &line->weight);
    check_amount(reader, &line->self);
    if (input_failed(reader->import->input))
        return;
    if (!reader->rows.all.count)
        reader->first_indent = line->indent;
    reader->indents_differ |= line->indent != reader->first_indent;
    Row *row = rows_add(&reader->rows, line->indent,
                        import_symbol(reader->import, line->name, line->library, (Text){0}, 0));
    row->figures[WEIGHT] = (Figure){line->weight.value, line->self.value,
                                    (float)MAX(line->weight.margin, line->self.margin)};
    row->figures[COUNT].total = line->count.value;
    if (row->parent == NONE)
        reader->top_shares += line->share.value - SHARE_ROUNDING;
}

/* With Invert Call Tree, a function that has all its weight as its own has callers beneath it. */
static bool is_inverted(const Rows *rows)
{
    bool has_callers = false;
    ARRAY_EACH (row, &rows->all) {
        if (row->parent == NONE)
            continue;
        const Figure *above = &rows->all.at[row->parent].figures[WEIGHT];
        if (above->self > 0 && (above->self < above->total || row->figures[WEIGHT].self > 0))
            return false;
        has_callers |= above->self > 0 && row->figures[WEIGHT].total > 2 * above->margin;
    }
    return has_callers;
}

/* Reduces an inverted tree to its totals, and turns the rows of processes and threads into
 * headings. */
static void keep_functions_and_callers(Rows *rows)
{
    ARRAY_EACH (row, &rows->all) {
        const bool is_caller = row->parent != NONE && rows->all.at[row->parent].function != NONE;
        if (!is_caller && row->figures[WEIGHT].self == 0) {
            row->function = NONE;
            row->figures[WEIGHT].total = 0;
        }
        if (!is_caller)
            row->parent = NONE;
        row->figures[WEIGHT].self = 0;
    }
}

static void import_with_selves(Reader *reader, RowColumn weight)
{
    Import *import = reader->import;
    Rows *rows = &reader->rows;
    /* Blanks that stand for tabs vary in number, so they say nothing of depth. */
    if (!reader->indents_differ || reader->header.separator == ' ') {
        if (rows_infer_nesting(rows, WEIGHT))
            import_mark_estimated(import);
    } else if (is_inverted(rows)) {
        keep_functions_and_callers(rows);
        rows_import(rows, import, ROWS_INVERTED, weight);
        return;
    }
    if (rows_end_early(rows, WEIGHT))
        import_incomplete(import,
                          "its last rows have weight that no row beneath them accounts for");
    rows_import(rows, import, ROWS_BY_SELVES, weight);
}

static void import_rows(Reader *reader)
{
    static const char *const names[] = {[UNIT_NANOSECONDS] = "time",
                                        [UNIT_BYTES] = "alloc",
                                        [UNIT_CYCLES] = "cycles",
                                        [UNIT_COUNT] = "samples"};
    Import *import = reader->import;
    const MetricId metric =
        import_foreign_metric(import, text_of(names[reader->unit]), reader->unit);
    const RowColumn weight = {WEIGHT, metric, 1};
    if (reader->header.self != NONE) {
        import_with_selves(reader, weight);
        return;
    }
    if (reader->header.separator == ' ' && reader->rows.all.count > 1 && !reader->indents_differ)
        input_refuse(import->input, "pasting lost this tree's indentation, and it has no Self "
                                    "column to recover it from; save the copy as plain text");
    /* Without a Self column, a row that has lost its indentation would count twice. */
    if (reader->top_shares > 100)
        input_refuse(import->input, "the top rows add up to more than 100%%, so this tree's "
                                    "indentation is damaged; save the copy as plain text");
    if (reader->header.separator == ' ')
        import_mark_estimated(import);
    rows_import(&reader->rows, import, ROWS_BY_TOTALS, weight);
    if (reader->header.count != NONE)
        rows_import(
            &reader->rows, import, ROWS_BY_TOTALS,
            (RowColumn){COUNT, import_metric(import, text_of("allocations"), UNIT_COUNT), 1});
}

static void read_instruments(Import *import)
{
    Reader reader = {import, .unit = UNIT_COUNT};
    Text text;
    bool has_header = false;
    while (!has_header && input_line(import->input, &text))
        has_header = parse_header(text, &reader.header);
    TrailingLines trailing = {0};
    while (input_line(import->input, &text)) {
        /* Web pages that show a file as a table leave a bar between its lines. */
        const Text content = text_trim_start(text);
        if (!content.length || text_is(content, "|"))
            continue;
        Line line;
        if (parse_line(text, &reader.header, &line)) {
            trailing_lines_skip(&trailing, import);
            add_line(&reader, &line);
        } else {
            trailing_lines_note(&trailing, import, is_digit(*content.at));
        }
    }
    if (reader.rows.all.count)
        import_rows(&reader);
    rows_free(&reader.rows);
}

const Format instruments_format = {
    .id = "instruments",
    .description = "A call tree from Instruments (Deep Copy): time, cycles or allocations",
    .probe_text = probe,
    .read = read_instruments,
};
