/* The report of macOS's `sample`, and of Activity Monitor's Sample Process. Counts are inclusive,
 * and each tree's first row is a thread:
 *
 *     Call graph:
 *         825 Thread_15758523   DispatchQueue_1: com.apple.main-thread  (serial)
 *         + 825 start  (in libdyld.dylib) + 1  [0x7fff737cf3d5]
 *         + ! 800 main  (in kiln) + 41  [0x10384b549]  main.c:12
 */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/shapes/rows.h"
#include "parsers/shapes/trailing_lines.h"

typedef struct {
    size_t indent;
    uint64_t count;
    Text frame;
} Line;

typedef struct {
    Import *import;
    double interval;   /* Nanoseconds; 0 when the header is missing. */
    Rows rows;         /* Of the current thread. */
    Dict seen;         /* Each `name  (in module)`. */
    IdArray functions; /* For each of those. */
} Reader;

static bool is_heading(Text line)
{
    return text_is(text_trim_start(line), "Call graph:");
}

static bool is_trailer(Text line)
{
    line = text_trim_start(line);
    return text_starts(line, "Total number in stack") ||
           text_starts(line, "Sort by top of stack") || text_starts(line, "Binary Images:");
}

/* strspn() is safe here, since `text` lies in the input's window, which ends in a NUL. */
static bool parse_line(Text text, Line *line)
{
    line->indent = text.length ? strspn(text.at, " +!:|\t") : 0;
    text = text_after(text, line->indent);
    if (!number_take_unsigned(&text, &line->count) || !text_skip(&text, " "))
        return false;
    line->frame = text_trim_start(text);
    return true;
}

static bool is_thread(const Line *line)
{
    return text_starts(line->frame, "Thread_") && !text_find(line->frame, " (in ");
}

/* `Analysis of sampling kiln (pid 64751) every 1 millisecond` */
static bool parse_title(Text line, Text *program, double *interval)
{
    line = text_trim_start(line);
    const char *pid = text_skip(&line, "Analysis of sampling ") ? text_find(line, " (pid ") : NULL;
    if (!pid)
        return false;
    *program = text_between(line.at, pid);
    const Text unit = text_take_last_word(&line);
    if (!number_parse(text_take_last_word(&line), interval))
        return false;
    *interval *= text_starts(unit, "milli")   ? NANOSECONDS_PER_MILLISECOND
                 : text_starts(unit, "micro") ? NANOSECONDS_PER_MICROSECOND
                                              : NANOSECONDS_PER_SECOND;
    return true;
}

static bool probe(const Head *head)
{
    if (!text_find(head->text, "Analysis of sampling ") && !text_find(head->text, "Call graph:"))
        return false;
    bool follows_heading = false;
    Text program;
    double interval;
    Line line;
    for (Text rest = head->text, text; text_take_line(&rest, &text);) {
        if (parse_title(text, &program, &interval) ||
            (follows_heading && parse_line(text, &line) && is_thread(&line)))
            return true;
        follows_heading = text.length ? is_heading(text) : follows_heading;
    }
    return false;
}

/* A frame's `file:line` is where its address lies, which inlining can put in any file. So a
 * function keeps the first one that it is seen with. */
static FunctionId new_function(Import *import, Text name, Text module, Text rest)
{
    Text file = {0};
    uint32_t line = 0;
    text_take_until(&rest, ']');
    if (number_take_last(&rest, ':', &line) && line)
        file = text_trim(rest);
    /* Link-time optimisation adds a number that changes with each build. */
    const char *suffix = text_find(name, " (.llvm.");
    if (suffix)
        name = text_between(name.at, suffix);
    return import_symbol(import, text_trim_end(name), module, file, line);
}

/* Finds ` (in `. It looks for the parenthesis, which is far rarer than a blank. */
static const char *find_opening(Text frame)
{
    for (Text rest = frame; rest.length;) {
        text_take_until(&rest, '(');
        if (text_starts(rest, "in ") && rest.at - frame.at > 1 && rest.at[-2] == ' ')
            return rest.at - 2;
    }
    return NULL;
}

static FunctionId function_of_frame(Reader *reader, Text frame)
{
    const char *in = find_opening(frame);
    if (!in) {
        const char *address = text_find(frame, " [0x");
        return import_name(reader->import,
                           address ? text_trim_end(text_between(frame.at, address)) : frame);
    }
    Text rest = text_between(in + strlen(" (in "), text_end(frame));
    const char *closing = text_find_last_char(rest, ')');
    const Text module = closing ? text_between(rest.at, closing) : rest;
    const uint32_t known = dict_intern(&reader->seen, text_between(frame.at, text_end(module)));
    if (known == reader->functions.count)
        ARRAY_PUSH(&reader->functions, new_function(reader->import, text_between(frame.at, in),
                                                    module, text_after(rest, module.length)));
    return reader->functions.at[known];
}

static void finish_thread(Reader *reader)
{
    Import *import = reader->import;
    if (reader->interval > 0) {
        const MetricId time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
        rows_import(&reader->rows, import, ROWS_BY_TOTALS, (RowColumn){0, time, reader->interval});
    }
    const MetricId samples = import_sample_count(import);
    rows_import(&reader->rows, import, ROWS_BY_TOTALS, (RowColumn){0, samples, 1});
    rows_free(&reader->rows);
}

static void add_line(Reader *reader, const Line *line)
{
    FunctionId function = NONE;
    if (is_thread(line)) {
        finish_thread(reader);
        import_thread(reader->import, line->frame);
    } else {
        function = function_of_frame(reader, line->frame);
    }
    rows_add(&reader->rows, line->indent, function)->figures[0].total = (double)line->count;
}

static void read_call_graph(Reader *reader)
{
    Import *import = reader->import;
    TrailingLines trailing = {0};
    bool has_ended = false;
    Line line;
    for (Text text; input_line(import->input, &text);) {
        const bool is_cut = import->input->last_line_open && !text_find_char(text, ']');
        if (!text.length || is_trailer(text)) {
            has_ended = true;
            if (text.length)
                break;
        } else if (!is_cut && parse_line(text, &line)) {
            has_ended = false;
            trailing_lines_skip(&trailing, import);
            add_line(reader, &line);
        } else {
            trailing_lines_note(&trailing, import, !has_ended);
        }
    }
    finish_thread(reader);
    if (!has_ended)
        import_incomplete(import, "it ends inside its call graph");
}

/* `2024-05-06 07:08:09.123 +0200`, in which strptime() cannot read the fraction. */
static void read_date(Import *import, Text text)
{
    const Text zone = text_take_last_word(&text);
    const Text seconds = text_take_until(&text, '.');
    char *date = string_format("%.*s %.*s", TEXT_ARGS(seconds), TEXT_ARGS(zone));
    import_date(import, text_of(date), "%Y-%m-%d %H:%M:%S %z");
    free(date);
}

static void read_sample(Import *import)
{
    Reader reader = {.import = import};
    bool has_graph = false;
    Text program;
    double interval;
    for (Text line; input_line(import->input, &line);) {
        if (parse_title(line, &program, &interval) && import_check_weight(import, interval)) {
            import_title(import, program);
            reader.interval = import->recording.interval = interval;
        } else if (text_skip(&line, "Path:")) {
            import->recording.command = import_string(import, text_trim(line));
        } else if (text_skip(&line, "Date/Time:")) {
            read_date(import, line);
        } else if (is_heading(line)) {
            has_graph = true;
            read_call_graph(&reader);
        }
    }
    if (!has_graph)
        input_refuse(import->input, "this report is incomplete: it ends before its call graph");
    dict_free(&reader.seen);
    ARRAY_FREE(&reader.functions);
}

const Format sample_format = {
    .id = "sample",
    .description = "The call graph of macOS's sample and Activity Monitor",
    .probe_text = probe,
    .read = read_sample,
};
