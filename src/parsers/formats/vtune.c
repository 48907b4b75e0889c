/* VTune's top-down report as CSV. The first column is indented, outside its quotes:
 *
 *     Function Stack,CPU Time:Self,Module
 *     Total,0.0,[Unknown]
 *      "sort<int, less>",1.25,kiln
 *
 * Only the `:Self` columns are read, because the `:Total` ones are usually percentages. */
#include "parsers/core/format.h"

#include "parsers/input/csv.h"
#include "parsers/shapes/nesting.h"
#include "parsers/shapes/trailing_lines.h"

#include <math.h>

static const char first_title[] = "Function Stack";

typedef struct {
    uint32_t field;
    MetricId metric;
    double scale, value;
} Column;

typedef struct {
    Import *import;
    Csv csv;
    ARRAY(Column) columns;
    uint32_t module, file; /* Fields, or NONE. */
    Nesting nesting;
} Reader;

static bool is_header(Text line)
{
    line = text_trim_start(line);
    text_skip(&line, "\"");
    if (!text_skip(&line, first_title))
        return false;
    text_skip(&line, "\"");
    return line.length && *line.at == csv_separator(line) &&
           (text_find(line, ":Self") || text_find(line, ":Total"));
}

static bool probe(const Head *head)
{
    if (!text_find(head->text, first_title))
        return false;
    for (Text rest = head->text, line; text_take_line(&rest, &line);) {
        if (is_header(line))
            return true;
    }
    return false;
}

/* NONE for a ratio, which does not add up, and for a part of another column. */
static MetricId metric_of_title(Import *import, Text title)
{
    if (text_is(title, "CPU Time"))
        return import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    if (text_is(title, "Clockticks"))
        return import_metric(import, text_of("cycles"), UNIT_CYCLES);
    if (text_skip(&title, "Hardware Event Count:") || text_is(title, "Instructions Retired"))
        return import_metric(import, title, UNIT_COUNT);
    if (text_ends(title, " Time") && !text_find_char(title, ':'))
        return import_metric(import, title, UNIT_NANOSECONDS);
    return NONE;
}

static void read_header(Reader *reader, Text line)
{
    Import *import = reader->import;
    Csv *csv = &reader->csv;
    csv->separator = csv_separator(line);
    csv_split(csv, line);
    reader->module = csv_find(csv, "Module");
    reader->file = csv_find(csv, "Source File");
    for (uint32_t field = 0; field < csv->fields.count; field++) {
        Text title = csv_field(csv, field);
        const MetricId known = import_metric_count(import);
        if (text_skip_suffix(&title, ":Self") && metric_of_title(import, title) == known) {
            const bool is_time = import_known_metric(import, known)->unit == UNIT_NANOSECONDS;
            ARRAY_PUSH(&reader->columns,
                       (Column){field, known, is_time ? NANOSECONDS_PER_SECOND : 1, 0});
        }
    }
    if (!reader->columns.count)
        input_fail(import->input, "no column of self costs; report with -column='CPU Time:Self'");
}

static bool parse_values(Reader *reader)
{
    ARRAY_EACH (column, &reader->columns) {
        if (!csv_number(&reader->csv, column->field, &column->value))
            return false;
    }
    return true;
}

static Text known_field(const Csv *csv, uint32_t field)
{
    const Text text = csv_field(csv, field);
    return text_is(text, "[Unknown]") ? (Text){0} : text;
}

static void add_row(Reader *reader, size_t indent)
{
    Import *import = reader->import;
    const Csv *csv = &reader->csv;
    const Text name = csv_field(csv, 0);
    StackId stack = nesting_parent(&reader->nesting, indent, ROOT);
    if (reader->nesting.count || !text_is(name, "Total"))
        stack = import_call(import, stack,
                            import_symbol(import, name, known_field(csv, reader->module),
                                          known_field(csv, reader->file), 0));
    nesting_open(&reader->nesting, indent, stack);
    ARRAY_EACH (column, &reader->columns)
        import_add(import, stack, column->metric, round(column->value * column->scale));
}

static void read_rows(Reader *reader)
{
    Import *import = reader->import;
    const size_t field_count = reader->csv.fields.count;
    TrailingLines trailing = {0};
    for (Text line; input_line(import->input, &line);) {
        size_t indent = nesting_take_indent(&line);
        /* A spreadsheet moves the indentation inside the quotes. */
        if (text_starts(line, "\""))
            indent += nesting_take_indent(&(Text){line.at + 1, line.length - 1});
        if (csv_split(&reader->csv, line) && parse_values(reader) &&
            !(import->input->last_line_open && reader->csv.fields.count < field_count)) {
            trailing_lines_skip(&trailing, import);
            add_row(reader, indent);
        } else if (line.length) {
            trailing_lines_note(&trailing, import, indent > 0);
        }
    }
}

static void read_vtune(Import *import)
{
    Reader reader = {.import = import};
    for (Text line; input_line(import->input, &line);) {
        if (is_header(line)) {
            read_header(&reader, line);
            read_rows(&reader);
        }
    }
    csv_free(&reader.csv);
    ARRAY_FREE(&reader.columns);
    ARRAY_FREE(&reader.nesting);
}

const Format vtune_format = {
    .id = "vtune",
    .description = "Intel VTune's top-down report as CSV",
    .probe_text = probe,
    .read = read_vtune,
};
