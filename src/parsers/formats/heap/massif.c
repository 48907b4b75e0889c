/* Valgrind's massif.out: snapshots of the heap, some with a tree. The one at the peak is read. It
 * is inverted: beneath the allocator are its callers, and beneath them theirs.
 *
 *     mem_heap_B=526913
 *     heap_tree=peak
 *     n1: 526913 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 *      n0: 526913 0x109465: keep (calc.c:23)
 */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/shapes/rows.h"

typedef struct {
    double bytes;
    bool is_peak;
    Rows rows;
} Snapshot;

typedef struct {
    Import *import;
    Snapshot current, best;
    bool is_open;      /* The current snapshot lacks lines. */
    bool is_wanted;    /* It is better than the best so far. */
    uint64_t rows_due; /* Announced by the `nN:` of the rows above, and not yet read. */
} Reader;

static bool probe(const Head *head)
{
    return text_find(head->text, "\ntime_unit: ") && text_find(head->text, "\nsnapshot=") &&
           text_find(head->text, "\nmem_heap_B=");
}

/* `0x1093EF: name (file:line)`, `0x48FA7B9: name (in module)`, or a note on small allocations. */
static FunctionId function_of_label(Import *import, Text label, uint32_t *line)
{
    if (text_starts(label, "in ") && text_find(label, " below "))
        return import_name(import, text_of("[below threshold]"));
    if (text_starts(label, "0x"))
        text_take_word(&label);
    label = text_trim_start(label);
    const char *in = text_find(label, " (in ");
    if (in && text_ends(label, ")"))
        return import_symbol(import, text_between(label.at, in),
                             text_between(in + strlen(" (in "), text_end(label) - 1), (Text){0}, 0);

    Text rest = label;
    const bool has_line = text_skip_suffix(&rest, ")") && number_take_last(&rest, ':', line);
    const char *opening = has_line ? text_find_last_char(rest, '(') : NULL;
    if (!opening) {
        *line = 0;
        return import_name(import, label);
    }
    return import_symbol(import, text_trim_end(text_between(label.at, opening)), (Text){0},
                         text_between(opening + 1, text_end(rest)), *line);
}

static void close_snapshot(Reader *reader)
{
    if (reader->is_wanted) {
        rows_free(&reader->best.rows);
        reader->best = reader->current;
        reader->current = (Snapshot){0};
    }
    reader->is_open = reader->is_wanted = false;
}

static void read_row(Reader *reader, Text line)
{
    Import *import = reader->import;
    const size_t indent = nesting_take_indent(&line);
    uint64_t callers;
    uint64_t bytes;
    if (!text_skip(&line, "n") || !number_take_unsigned(&line, &callers) ||
        !text_skip(&line, ":") || !number_take_unsigned(&line, &bytes) || !text_skip(&line, " ") ||
        __builtin_add_overflow(reader->rows_due - 1, callers, &reader->rows_due)) {
        if (import->input->last_line_open)
            import_skip_line(import);
        else
            input_fail(import->input, "expected a row of the heap tree, such as 'n0: 64 0x1: f'");
        return;
    }
    if (reader->is_wanted) {
        Rows *rows = &reader->current.rows;
        /* The first row stands for the allocator, and is no frame. */
        Location location = {.function = NONE};
        if (rows->all.count)
            location.function = function_of_label(import, line, &location.line);
        Row *row = rows_add(rows, indent, location.function);
        row->figures[0].total = (double)bytes;
        if (location.function != NONE)
            row->location = import_location(import, location);
    }
    if (!reader->rows_due)
        close_snapshot(reader);
}

static void start_tree(Reader *reader, Text kind)
{
    Snapshot *current = &reader->current;
    current->is_peak = text_is(kind, "peak");
    reader->rows_due = current->is_peak || text_is(kind, "detailed");
    reader->is_open = !text_is(kind, "empty");
    reader->is_wanted =
        reader->rows_due &&
        (current->is_peak || (!reader->best.is_peak && current->bytes > reader->best.bytes));
}

static void read_setting(Reader *reader, Text line)
{
    if (text_skip(&line, "cmd: "))
        import_command(reader->import, line);
    else if (text_starts(line, "desc: xtree."))
        input_fail(reader->import->input, "each snapshot of an xtree report counts something else; "
                                          "write it with --xtree-memory-file=NAME.kcg instead");
    else if (text_starts(line, "snapshot=") || text_starts(line, "#--"))
        reader->is_open = true;
    else if (text_skip(&line, "heap_tree="))
        start_tree(reader, line);
    else if (text_skip(&line, "mem_heap_B=") && !number_parse(line, &reader->current.bytes))
        import_skip_line(reader->import);
}

static void read_massif(Import *import)
{
    Reader reader = {.import = import};
    for (Text line; input_line(import->input, &line);) {
        if (line.length)
            (reader.rows_due ? read_row : read_setting)(&reader, line);
    }
    if (reader.is_open)
        import_incomplete(import, "it ends inside a snapshot");
    const MetricId peak = import_metric_of_kind(import, text_of("peak"), UNIT_BYTES, METRIC_LEVEL);
    rows_import(&reader.best.rows, import, ROWS_INVERTED, (RowColumn){0, peak, 1});
    import_check_total(import, peak, reader.best.bytes, 0);
    if (!reader.best.is_peak)
        import_warn(import, "no snapshot is marked as the peak; this is the largest with a tree");
    rows_free(&reader.current.rows);
    rows_free(&reader.best.rows);
}

const Format massif_format = {
    .id = "massif",
    .description = "Valgrind's massif: the heap at its peak",
    .probe_text = probe,
    .read = read_massif,
};
