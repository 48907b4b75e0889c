/* The call graph of FreeBSD's `pmcstat -G`. It is inverted: beneath a sampled function are its
 * callers. A row names its image only when that differs from the previous row's.
 *
 *     @ inst_retired.any [9000 samples]
 *
 *     82.74%  [7447]     lz4_compress @ /boot/kernel/zfs.ko
 *      100.0%  [7447]      zio_compress_data
 */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/shapes/rows.h"
#include "parsers/shapes/trailing_lines.h"

typedef struct {
    Import *import;
    MetricId metric; /* Of the current counter; NONE before the first. */
    double stated, sum;
    StringId image;
    Rows rows;
    TrailingLines trailing;
} Reader;

static bool parse_heading(Text line, Text *event, uint64_t *samples)
{
    line = text_trim_start(line);
    if (!text_skip(&line, "@ ") || !text_skip_suffix(&line, " samples]"))
        return false;
    Text count = text_take_last_word(&line);
    *event = text_trim(line);
    return event->length && text_skip(&count, "[") && number_take_unsigned(&count, samples);
}

static bool probe(const Head *head)
{
    if (!text_find(head->text, " samples]"))
        return false;
    Text event;
    uint64_t samples;
    for (Text rest = head->text, line; text_take_line(&rest, &line);) {
        if (parse_heading(line, &event, &samples))
            return true;
    }
    return false;
}

static bool read_row(Reader *reader, Text line)
{
    Import *import = reader->import;
    const size_t indent = nesting_take_indent(&line);
    if (!text_ends(text_take_word(&line), "%"))
        return false;
    line = text_trim_start(line);
    uint64_t count;
    if (!text_skip(&line, "[") || !number_take_unsigned(&line, &count) || !text_skip(&line, "] "))
        return false;
    const char *at_sign = text_find(line, " @ ");
    if (at_sign) {
        reader->image = import_string(import, text_between(at_sign + 3, text_end(line)));
        line = text_between(line.at, at_sign);
    }
    const Function function = {import_string(import, text_trim(line)), .module = reader->image};
    Row *row = rows_add(&reader->rows, indent, import_function(import, function));
    row->figures[0].total = (double)count;
    if (row->parent == NONE)
        reader->sum += (double)count;
    return true;
}

static void finish_counter(Reader *reader)
{
    Import *import = reader->import;
    if (reader->metric != NONE)
        rows_import(&reader->rows, import, ROWS_INVERTED, (RowColumn){0, reader->metric, 1});
    if (reader->sum < reader->stated)
        import_incomplete(import, "it lists fewer samples than its heading says");
    else if (reader->sum > reader->stated)
        import_warn(import, "it lists %.15g samples, but its heading says %.15g", reader->sum,
                    reader->stated);
    rows_free(&reader->rows);
    reader->sum = 0;
}

static void read_pmcstat(Import *import)
{
    Reader reader = {import, .metric = NONE};
    Text event;
    uint64_t samples;
    for (Text line; input_line(import->input, &line);) {
        if (parse_heading(line, &event, &samples)) {
            finish_counter(&reader);
            reader.metric = import_metric(import, event, UNIT_COUNT);
            reader.stated = (double)samples;
        } else if (reader.metric == NONE || !line.length) {
            continue;
        } else if (read_row(&reader, line)) {
            trailing_lines_skip(&reader.trailing, import);
        } else {
            trailing_lines_note(&reader.trailing, import, is_blank(*line.at));
        }
    }
    finish_counter(&reader);
}

const Format pmcstat_format = {
    .id = "pmcstat",
    .description = "The call graph of FreeBSD's pmcstat -G",
    .probe_text = probe,
    .read = read_pmcstat,
};
