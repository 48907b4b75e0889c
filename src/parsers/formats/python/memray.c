/* The CSV of `memray transform csv`: the blocks that were live when the heap peaked, or with
 * --leaks at the end. A row's stack is `FUNCTION;FILE;LINE|...`, leaf first. */
#include "parsers/core/format.h"

#include "parsers/input/amount.h"
#include "parsers/input/csv.h"
#include "parsers/shapes/frame_cache.h"

typedef enum { ALLOCATOR, BLOCKS, BYTES, THREAD, STACK, COLUMNS } Column;

static const char *const titles[COLUMNS] = {"allocator", "num_allocations", "size", "thread_name",
                                            "stack_trace"};

typedef struct {
    Import *import;
    MetricId bytes, blocks;
    Csv csv;
    uint32_t field_of[COLUMNS];
    size_t field_count;
    IdArray frames;
    FrameCache cache;
} Reader;

/* A spreadsheet may have changed the separator and the order of the columns. */
static bool parse_header(Reader *reader, Text line)
{
    Csv *csv = &reader->csv;
    csv->separator = csv_separator(line);
    csv_split(csv, line);
    for (Column column = 0; column < COLUMNS; column++) {
        if ((reader->field_of[column] = csv_find(csv, titles[column])) == NONE)
            return false;
    }
    reader->field_count = csv->fields.count;
    return true;
}

static Text field(const Reader *reader, Column column)
{
    return csv_field(&reader->csv, reader->field_of[column]);
}

/* A count is whole, so a separator before three digits marks the thousands. */
static bool parse_count(Text text, double *count)
{
    Text rest = text;
    Amount amount;
    if (!amount_take_number(&rest, &amount) || rest.length)
        return number_parse(text, count);
    *count = amount.value;
    return true;
}

static bool ends_in_line(Text frame)
{
    uint32_t line;
    return number_take_last(&frame, ';', &line) || text_ends(frame, ";-1");
}

/* Native names can hold both separators, as `operator|` and `[u8; 4]` do. */
static bool take_frame(Text *stack, Text *frame)
{
    const char *start = stack->at;
    while (stack->length) {
        const Text part = text_take_until(stack, '|');
        *frame = text_between(start, text_end(part));
        if (ends_in_line(part))
            return true;
    }
    return false;
}

static Location parse_frame(Import *import, Text text)
{
    Location location = {0};
    if (!number_take_last(&text, ';', &location.line))
        text_skip_suffix(&text, ";-1");
    const char *separator = text_find_last_char(text, ';');
    const Text name = separator ? text_between(text.at, separator) : text;
    const Text file = text_after(text, name.length + 1);
    location.function =
        import_symbol(import, name, (Text){0}, text_is(file, "<unknown>") ? (Text){0} : file, 0);
    return location;
}

static bool read_row(Reader *reader, Text line)
{
    Import *import = reader->import;
    Csv *csv = &reader->csv;
    double bytes, blocks;
    /* An empty last field is not counted, and the stack may be empty. */
    const bool ends_empty = line.at[line.length - 1] == csv->separator;
    /* The sum that a spreadsheet adds beneath the rows has no thread. */
    if (!csv_split(csv, line) || csv->fields.count + ends_empty < reader->field_count ||
        !field(reader, THREAD).length || !parse_count(field(reader, BYTES), &bytes) ||
        !parse_count(field(reader, BLOCKS), &blocks))
        return false;
    reader->frames.count = 0;
    for (Text stack = field(reader, STACK), frame; stack.length;) {
        if (!take_frame(&stack, &frame))
            return false;
        import_push_frame(import, &reader->frames,
                          frame_cache_get(&reader->cache, import, frame, parse_frame));
    }
    import_thread(import, field(reader, THREAD));
    import_label(import, text_of("allocator"), field(reader, ALLOCATOR));
    const TraceId trace = import_trace(import, ids_slice(&reader->frames));
    import_add_traced(import, trace, reader->bytes, bytes);
    import_add_traced(import, trace, reader->blocks, blocks);
    return true;
}

static void read_memray(Import *import)
{
    Reader reader = {.import = import};
    reader.bytes = import_metric_of_kind(import, text_of("live"), UNIT_BYTES, METRIC_LEVEL);
    reader.blocks = import_metric_of_kind(import, text_of("blocks"), UNIT_COUNT, METRIC_LEVEL);
    bool has_header = false;
    for (Text line; input_line(import->input, &line);) {
        if (!has_header)
            has_header = parse_header(&reader, line);
        else if (line.length && !read_row(&reader, line) && !text_find(line, titles[BLOCKS]))
            import_skip_line(import);
    }
    csv_free(&reader.csv);
    ARRAY_FREE(&reader.frames);
    frame_cache_free(&reader.cache);
}

static bool probe(const Head *head)
{
    Reader reader = {0};
    bool is_found = false;
    Text rest = text_find(head->text, titles[BLOCKS]) ? head->text : (Text){0};
    for (Text line; !is_found && text_take_line(&rest, &line);)
        is_found = parse_header(&reader, line);
    csv_free(&reader.csv);
    return is_found;
}

const Format memray_format = {
    .id = "memray",
    .description = "Python's heap, as the CSV of memray transform",
    .probe_text = probe,
    .read = read_memray,
};
