/* GHC's time and allocation report. Its header has the totals, and its second table is the tree:
 *
 *     COST CENTRE MODULE SRC          no. entries %time %alloc %time %alloc ticks bytes
 *     MAIN        MAIN   <built-in>   120       0   0.0    0.0 100.0  100.0     0   832
 *      main       Main   A.hs:8:1-44  121       1 100.0  100.0 100.0  100.0    25 99000
 *
 * Old reports have no SRC. Only -P and -pa print ticks and bytes; without them, costs come from
 * the individual and the inherited percentages. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/ghc/cost_centre.h"
#include "parsers/formats/ghc/prof_path.h"
#include "parsers/shapes/rows.h"
#include "parsers/shapes/trailing_lines.h"

/* Percentages have one decimal, so they are read as whole thousandths. */
enum { WHOLE_SHARE = 1000 };

/* One report; a file may hold several. */
typedef struct {
    double totals[PROF_COSTS]; /* Ticks and bytes, by the header. */
    double units[PROF_COSTS];  /* Nanoseconds in a tick, and 1. */
    double sums[PROF_COSTS];   /* Of the exact columns. */
    bool has_total[PROF_COSTS], in_tree;
    bool is_over; /* The remains of another report have begun. */
    ProfColumns columns;
    ProfPath path;
    Nesting stacks; /* With exact columns, rows go straight to the profile. */
    Rows rows;      /* Without them, they wait here. */
    TrailingLines trailing;
} Report;

typedef struct {
    Import *import;
    MetricId metrics[PROF_COSTS], entries;
    Dict seen;         /* The names of each cost centre. */
    IdArray functions; /* For each of those. */
    Buffer first_record;
    Report report;
} Reader;

/* What follows `total NAME =`. */
static bool skip_total(Text *line, const char *name)
{
    return text_is(text_take_word(line), "total") && text_is(text_take_word(line), name) &&
           text_is(text_take_word(line), "=");
}

/* `total time = 0.76 secs (38 ticks @ 20 ms)`. The seconds are divided by the processors. */
static bool parse_total_time(Text line, double *ticks, double *nanoseconds)
{
    if (!skip_total(&line, "time"))
        return false;
    text_take_until(&line, '(');
    if (!number_take(&line, ticks) || !text_skip(&line, " ticks @") ||
        !number_take(&line, nanoseconds))
        return false;
    const bool is_milliseconds = text_starts(line, " ms");
    *nanoseconds *= is_milliseconds ? NANOSECONDS_PER_MILLISECOND : NANOSECONDS_PER_MICROSECOND;
    return is_milliseconds || text_starts(line, " us");
}

/* `total alloc = 53,288 bytes` */
static bool parse_total_alloc(Text line, double *bytes)
{
    if (!skip_total(&line, "alloc"))
        return false;
    double sum = 0;
    uint64_t group;
    while (number_take_unsigned(&line, &group)) {
        sum = sum * 1000 + (double)group;
        text_skip(&line, ",");
    }
    *bytes = sum;
    return text_starts(line, " bytes");
}

static bool is_tree_header(Text line)
{
    return text_starts(text_trim_start(line), "COST CENTRE") && text_find(line, " entries ");
}

static bool probe(const Head *head)
{
    if (!text_find(head->text, " ticks @ ") && !text_find(head->text, "COST CENTRE"))
        return false;
    double ticks;
    double interval;
    for (Text rest = head->text, line; text_take_line(&rest, &line);) {
        if (parse_total_time(line, &ticks, &interval) || is_tree_header(line))
            return true;
    }
    return false;
}

static FunctionId function_of_line(Reader *reader, const ProfLine *line, Text names)
{
    const uint32_t known = dict_intern(&reader->seen, names);
    if (known == reader->functions.count) {
        const Text label = text_trim(text_first(names, line->label_length));
        Text span = text_after(names, line->label_length);
        const Text module = text_take_word(&span);
        ARRAY_PUSH(&reader->functions,
                   cost_centre_function(reader->import, label, module, text_trim(span)));
    }
    return reader->functions.at[known];
}

static StackId add_exact_line(Reader *reader, const ProfLine *line, FunctionId function)
{
    Report *report = &reader->report;
    const StackId parent = nesting_parent(&report->stacks, line->indent, ROOT);
    const StackId stack = import_call(reader->import, parent, function);
    nesting_open(&report->stacks, line->indent, stack);
    for (size_t cost = 0; cost < PROF_COSTS; cost++) {
        const double amount = (double)line->exact[cost];
        report->sums[cost] += amount;
        if (amount > 0)
            import_add(reader->import, stack, reader->metrics[cost], amount * report->units[cost]);
    }
    return stack;
}

static StackId add_rounded_line(Reader *reader, const ProfLine *line, FunctionId function)
{
    Rows *rows = &reader->report.rows;
    Row *row = rows_add(rows, line->indent + 1, function);
    for (size_t cost = 0; cost < PROF_COSTS; cost++)
        row->figures[cost] =
            (Figure){(double)line->inherited[cost], (double)line->individual[cost], 0.5F};
    rows_place(rows, reader->import);
    return row->stack;
}

/* Two runs that write one file at once leave the end of the longer report after the shorter. It
 * shows as a line that cannot belong to a tree that is already whole. */
static bool is_leftover(const Report *report, const ProfLine *line)
{
    const bool is_odd = report->trailing.count || !prof_path_fits(&report->path, line);
    if (!report->columns.is_exact)
        return is_odd && prof_path_is_settled(&report->path);
    return report->path.count && report->sums[PROF_ALLOC] == report->totals[PROF_ALLOC] &&
           report->sums[PROF_TIME] == report->totals[PROF_TIME] &&
           (is_odd || line->exact[PROF_TIME] || line->exact[PROF_ALLOC]);
}

static void add_line(Reader *reader, const ProfLine *line, Text names)
{
    Report *report = &reader->report;
    trailing_lines_skip(&report->trailing, reader->import);
    prof_path_add(&report->path, line);
    const FunctionId function = function_of_line(reader, line, names);
    const StackId stack = report->columns.is_exact ? add_exact_line(reader, line, function)
                                                   : add_rounded_line(reader, line, function);
    import_add(reader->import, stack, reader->entries, (double)line->entries);
}

static void take_tree_lines(Reader *reader, Text records)
{
    Report *report = &reader->report;
    while (records.length && !report->is_over) {
        Text names;
        const ProfLine *line = prof_take_line(&records, &names);
        ProfLine indented;
        if (!line->label_length) {
            indented = *line;
            indented.indent = prof_path_find_indent(&report->path, line);
            line = &indented;
        }
        report->is_over = is_leftover(report, line);
        if (report->is_over)
            import_warn(reader->import, "ignored the rest, as the tree before it is whole");
        else
            add_line(reader, line, names);
    }
}

/* After one line of the tree, those that follow it are parsed on a second core. */
static bool read_tree_lines(Reader *reader, Text first)
{
    Report *report = &reader->report;
    ProfColumns columns = report->columns;
    reader->first_record.count = 0;
    if (!report->in_tree || report->is_over ||
        !prof_add_line(&reader->first_record, first, &columns))
        return false;
    take_tree_lines(reader, buffer_text(&reader->first_record));
    Relay *relay = relay_start(reader->import, prof_produce_lines, &columns);
    for (Text records; relay_next(relay, &records);)
        take_tree_lines(reader, records);
    relay_stop(relay);
    return true;
}

static void start_tree(Reader *reader, Text header)
{
    Report *report = &reader->report;
    if (!report->has_total[PROF_TIME] || !report->has_total[PROF_ALLOC])
        input_fail(reader->import->input,
                   "the lines 'total time' and 'total alloc' are missing above this tree");
    report->in_tree = true;
    report->columns = prof_columns(header);
    /* A heading stands for the header's totals, which rule. */
    Row *whole = rows_add(&report->rows, 0, NONE);
    for (size_t cost = 0; cost < PROF_COSTS; cost++)
        whole->figures[cost].total = report->totals[cost] > 0 ? WHOLE_SHARE : 0;
}

static void settle_cost(Reader *reader, size_t cost)
{
    Report *report = &reader->report;
    Import *import = reader->import;
    const double total = report->totals[cost];
    const bool is_short =
        report->columns.is_exact ? report->sums[cost] < total : rows_end_early(&report->rows, cost);
    if (is_short)
        import_incomplete(import, "its tree holds less than its header's totals");
    if (report->columns.is_exact && report->sums[cost] > total)
        import_warn(import, "the tree has %.15g %s, but the header says %.15g", report->sums[cost],
                    cost == PROF_TIME ? "ticks" : "bytes", total);
    if (!report->columns.is_exact && report->rows.all.count > 1)
        rows_import(
            &report->rows, import, ROWS_BY_SHARES,
            (RowColumn){cost, reader->metrics[cost], total * report->units[cost] / WHOLE_SHARE});
}

static void finish_report(Reader *reader)
{
    Report *report = &reader->report;
    if (report->has_total[PROF_TIME] && !report->in_tree)
        import_incomplete(reader->import, "it ends before its tree");
    for (size_t cost = 0; cost < PROF_COSTS && report->in_tree; cost++)
        settle_cost(reader, cost);
    ARRAY_FREE(&report->stacks);
    ARRAY_FREE(&report->path);
    rows_free(&report->rows);
    *report = (Report){0};
}

static void read_other_line(Reader *reader, Text line)
{
    Report *report = &reader->report;
    Import *import = reader->import;
    double total;
    double tick;
    if (parse_total_time(line, &total, &tick)) {
        finish_report(reader);
        report->has_total[PROF_TIME] =
            import_check_weight(import, total) && import_check_weight(import, tick);
        report->totals[PROF_TIME] = total;
        report->units[PROF_TIME] = import->recording.interval = tick;
    } else if (report->in_tree) {
        trailing_lines_note(&report->trailing, import, !report->is_over && is_blank(*line.at));
    } else if (parse_total_alloc(line, &report->totals[PROF_ALLOC])) {
        report->has_total[PROF_ALLOC] = import_check_weight(import, report->totals[PROF_ALLOC]);
        report->units[PROF_ALLOC] = 1;
    } else if (is_tree_header(line)) {
        start_tree(reader, line);
    } else if (!report->has_total[PROF_TIME] && text_find(line, " +RTS ")) {
        import_command(import, line);
    } else if (text_find(line, " Time and Allocation Profiling Report")) {
        import_date(import, line, GHC_DATE_FORMAT);
    }
}

static void read_ghc_prof(Import *import)
{
    Reader reader = {.import = import};
    reader.metrics[PROF_TIME] = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    reader.metrics[PROF_ALLOC] = import_metric(import, text_of("alloc"), UNIT_BYTES);
    reader.entries =
        import_metric_of_kind(import, text_of("entries"), UNIT_COUNT, METRIC_OWN_COUNT);
    for (Text line; input_line(import->input, &line);) {
        if (line.length && !read_tree_lines(&reader, line))
            read_other_line(&reader, line);
    }
    finish_report(&reader);
    dict_free(&reader.seen);
    ARRAY_FREE(&reader.functions);
    ARRAY_FREE(&reader.first_record);
}

const Format ghc_prof_format = {
    .id = "ghc-prof",
    .description = "GHC's time and allocation report (+RTS -p, -P or -pa)",
    .probe_text = probe,
    .read = read_ghc_prof,
};
