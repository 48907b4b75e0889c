/* The CSV of `memray transform csv`: the blocks that were live when the heap peaked, or with
 * --leaks at the end. A row's stack is `FUNCTION;FILE;LINE|...`, leaf first. */
#include "parsers/core/format.h"

#include "parsers/input/csv.h"
#include "parsers/shapes/frame_cache.h"

#define HEADER "allocator,num_allocations,size,tid,thread_name,stack_trace"

enum { ALLOCATOR, BLOCKS, BYTES, THREAD_ID, THREAD_NAME, STACK, COLUMNS };

typedef struct {
    Import *import;
    MetricId bytes, blocks;
    Csv csv;
    IdArray frames;
    FrameCache cache;
} Reader;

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
    const size_t columns = text_ends(line, ",") ? STACK : COLUMNS; /* The stack may be empty. */
    if (!csv_split(csv, line) || csv->fields.count < columns || !csv_number(csv, BYTES, &bytes) ||
        !csv_number(csv, BLOCKS, &blocks))
        return false;
    reader->frames.count = 0;
    for (Text stack = csv_field(csv, STACK), frame; stack.length;) {
        if (!take_frame(&stack, &frame))
            return false;
        import_push_frame(import, &reader->frames,
                          frame_cache_get(&reader->cache, import, frame, parse_frame));
    }
    import_thread(import, csv_field(csv, THREAD_NAME));
    import_label(import, text_of("allocator"), csv_field(csv, ALLOCATOR));
    const TraceId trace = import_trace(import, ids_slice(&reader->frames));
    import_add_traced(import, trace, reader->bytes, bytes);
    import_add_traced(import, trace, reader->blocks, blocks);
    return true;
}

static void read_memray(Import *import)
{
    Reader reader = {.import = import, .csv.separator = ','};
    reader.bytes = import_metric_of_kind(import, text_of("live"), UNIT_BYTES, METRIC_LEVEL);
    reader.blocks = import_metric_of_kind(import, text_of("blocks"), UNIT_COUNT, METRIC_LEVEL);
    bool has_header = false;
    for (Text line; input_line(import->input, &line);) {
        if (text_is(line, HEADER))
            has_header = true;
        else if (has_header && line.length && !read_row(&reader, line))
            import_skip_line(import);
    }
    csv_free(&reader.csv);
    ARRAY_FREE(&reader.frames);
    frame_cache_free(&reader.cache);
}

static bool probe(const Head *head)
{
    const char *header = text_find(head->text, HEADER);
    return header && (header == head->text.at || header[-1] == '\n');
}

const Format memray_format = {
    .id = "memray",
    .description = "Python's heap, as the CSV of memray transform",
    .probe_text = probe,
    .read = read_memray,
};
