/* gprof's report, as GNU, BSD and AIX print it: a flat profile, a call graph, or both in either
 * order. The flat profile rules, since the call graph leaves out the profiler's own functions. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/shapes/graph.h"

#include <math.h>

/* Costs are printed with two decimals. */
#define LAST_DIGIT 0.01

typedef enum { OUTSIDE, FLAT_PROFILE, CALL_GRAPH } Section;

/* What the report says of a function, summed over those of one name. */
typedef struct {
    bool is_in_flat_profile;
    double flat_self, flat_calls;
    double cumulative_step; /* Its self again, with the rounding of the rows above made up for. */
    double graph_self, graph_calls, graph_total;
} Figures;

typedef struct {
    Text name;
    Text file; /* With the line, under -l or --inline-file-names. */
    uint32_t line;
    bool is_one_line; /* Of a function, under -l. */
    uint64_t index;   /* Of its entry in the call graph; 0 when it has none. */
} RowLabel;

typedef struct {
    Import *import;
    Graph graph;
    ARRAY(Figures) figures;
    Section section;

    const char *metric_name;
    Unit unit;
    double scale;
    double stated_total; /* Negative when there is none. */

    double percent_sum, self_sum, cumulative;
    size_t flat_rows, entries;
    bool is_by_line, in_entry;
    FunctionId subject; /* Of the entry, once its primary line is read; NONE for a whole cycle. */
    uint64_t last_index, last_index_mentioned;
} Reader;

static bool is_flat_heading(Text line)
{
    text_skip(&line, "%");
    line = text_trim_start(line);
    return text_skip(&line, "cumulative ") && text_starts(text_trim_start(line), "self ");
}

static bool is_graph_heading(Text line)
{
    return text_skip(&line, "index ") && text_starts(text_trim_start(line), "%") &&
           text_find(line, " self ") && text_find(line, " called");
}

static Section section_headed_by(Text line)
{
    return is_flat_heading(line) ? FLAT_PROFILE : is_graph_heading(line) ? CALL_GRAPH : OUTSIDE;
}

static bool probe(const Head *head)
{
    Text rest = head->text;
    for (Text line; text_take_line(&rest, &line);) {
        if (section_headed_by(text_trim_start(line)) != OUTSIDE)
            return true;
    }
    return false;
}

/* A word that is a number with a decimal point. */
static bool take_decimal(Text *text, double *value)
{
    Text rest = *text;
    const Text word = text_take_word(&rest);
    if (!text_find_char(word, '.') || !number_parse(word, value))
        return false;
    *text = rest;
    return true;
}

/* `5`, `5/20` (of all calls) or `5+3` (and recursive ones); 0 when the column is blank. */
static double take_calls(Text *text)
{
    Text rest = *text;
    uint64_t calls = 0, other = 0;
    if (!number_take_unsigned(&rest, &calls))
        return 0;
    if (text_skip(&rest, "/") || text_skip(&rest, "+"))
        number_take_unsigned(&rest, &other);
    if (rest.length && !is_blank(*rest.at))
        return 0;
    *text = rest;
    return (double)calls;
}

/* Removes a number between `before` and `after` from the end, and returns it; else 0. */
static uint64_t take_suffix(Text *text, const char *before, const char *after)
{
    Text rest = *text;
    if (!text_skip_suffix(&rest, after))
        return 0;
    Text digits = rest;
    while (rest.length && is_digit(rest.at[rest.length - 1]))
        rest.length--;
    digits = text_after(digits, rest.length);
    uint64_t number = 0;
    if (text_skip_suffix(&rest, before) && number_take_unsigned(&digits, &number))
        *text = text_trim_end(rest);
    return number;
}

/* `name (file:line @ address) <cycle 1> [7]`, where all but the name is optional. */
static RowLabel parse_label(Text text)
{
    RowLabel label = {.index = take_suffix(&text, "[", "]")};
    if (!label.index)
        take_suffix(&text, " (", ")");
    take_suffix(&text, " <cycle ", ">");
    label.name = text = text_trim(text);

    const char *open = text_find_last_char(text, '(');
    if (!open || open == text.at || open[-1] != ' ' || !text_skip_suffix(&text, ")"))
        return label;
    Text place = text_between(open + 1, text_end(text));
    const bool has_address = text_find(place, " @ ") != NULL;
    place = text_trim_end(text_take_until(&place, '@'));
    label.line = number_to_uint32((double)take_suffix(&place, ":", ""));
    if (label.line) {
        label.file = place;
        label.is_one_line = has_address;
        label.name = text_between(text.at, open - 1);
    }
    return label;
}

/* Only the name identifies a function, since the flat profile has nothing else. */
static FunctionId function_labelled(Reader *reader, const RowLabel *label)
{
    const FunctionId function = import_name(reader->import, label->name);
    ARRAY_EXTEND(&reader->figures, (size_t)function + 1, 0);
    reader->is_by_line |= label->is_one_line;
    reader->last_index_mentioned = MAX(reader->last_index_mentioned, label->index);
    return function;
}

/* The headings, which name the unit, are over by the time that this is called. */
static MetricId cost_metric(Reader *reader)
{
    return import_foreign_metric(reader->import, text_of(reader->metric_name), reader->unit);
}

static double scaled(const Reader *reader, double printed)
{
    return round(printed * reader->scale);
}

static bool read_flat_row(Reader *reader, Text line)
{
    double percent, cumulative, self, per_call;
    if (!take_decimal(&line, &percent) || !take_decimal(&line, &cumulative) ||
        !take_decimal(&line, &self))
        return false;
    const double calls = take_calls(&line);
    while (take_decimal(&line, &per_call))
        continue;
    const RowLabel label = parse_label(line);
    if (!label.name.length || !import_check_weight(reader->import, self))
        return false;

    const FunctionId function = function_labelled(reader, &label);
    Figures *figures = &reader->figures.at[function];
    const double step = cumulative - reader->cumulative;
    const bool follows_on = step >= 0 && fabs(step - self) < LAST_DIGIT * 1.5;
    figures->is_in_flat_profile = true;
    figures->flat_self += self;
    figures->cumulative_step += follows_on ? step : self;
    figures->flat_calls += calls;
    reader->cumulative = cumulative;
    reader->self_sum += self;
    reader->percent_sum += percent;
    reader->flat_rows++;
    const Place place = {function, import_string(reader->import, label.file), label.line, ROOT};
    import_line_cost(reader->import, place, cost_metric(reader), scaled(reader, self));
    return true;
}

/* `[3] 48.0 0.03 0.33 6005000 name [3]` */
static bool read_primary_line(Reader *reader, Text line)
{
    uint64_t index;
    double percent, self, children;
    if (!text_skip(&line, "[") || !number_take_unsigned(&line, &index) || !text_skip(&line, "]") ||
        !take_decimal(&line, &percent) || !take_decimal(&line, &self) ||
        !take_decimal(&line, &children))
        return false;
    const double calls = take_calls(&line);
    const RowLabel label = parse_label(line);
    if (!label.index || !import_check_weight(reader->import, self))
        return false;
    reader->last_index = index;
    reader->entries++;
    reader->subject = NONE;
    if (!text_starts(label.name, "<cycle ")) {
        reader->subject = function_labelled(reader, &label);
        Figures *figures = &reader->figures.at[reader->subject];
        figures->graph_self += self;
        figures->graph_total += self + children;
        figures->graph_calls += calls;
    }
    return true;
}

/* `0.06 0.00 1000000/5490000 name [4]`, or just the count inside a cycle. Each edge is printed at
 * both its ends, and is taken from the caller's. */
static bool read_neighbour(Reader *reader, Text line)
{
    double self = 0, children = 0;
    if (!is_digit(*line.at) || (take_decimal(&line, &self) && !take_decimal(&line, &children)))
        return false;
    const double calls = take_calls(&line);
    if (!text_ends(line, "]") && !text_ends(line, ")"))
        return false;
    if (reader->subject == NONE)
        return true;

    const RowLabel label = parse_label(line);
    const EdgeId edge =
        graph_edge(&reader->graph, reader->subject, function_labelled(reader, &label));
    graph_add_to_edge(&reader->graph, edge, cost_metric(reader), scaled(reader, self + children));
    graph_add_to_edge(&reader->graph, edge, graph_calls(&reader->graph), calls);
    /* One C++ destructor calls another of the same name, whose own entry has this cost too. */
    if (edge == NONE)
        reader->figures.at[reader->subject].graph_total -= self + children;
    return true;
}

static bool read_graph_line(Reader *reader, Text line)
{
    if (text_starts(line, "-----")) {
        reader->in_entry = false;
        reader->subject = NONE;
        return true;
    }
    const bool is_understood = text_is(line, "<spontaneous>") || read_primary_line(reader, line) ||
                               read_neighbour(reader, line);
    reader->in_entry |= is_understood;
    return is_understood;
}

static void set_unit(Reader *reader, const char *name, Unit unit, double scale)
{
    reader->metric_name = name;
    reader->unit = unit;
    reader->scale = scale;
}

/* Embedded toolchains count cycles, in thousands if a heading says `(K)`. */
static void read_unit(Reader *reader, Text line)
{
    if (text_starts(line, "Each sample counts as ") && !text_find(line, " seconds"))
        set_unit(reader, "samples", UNIT_COUNT, 1);
    if ((text_starts(line, "%") || text_starts(line, "Each sample")) && text_find(line, " cycles"))
        set_unit(reader, "cycles", UNIT_CYCLES, 1);
    else if (text_starts(line, "(K) "))
        set_unit(reader, "cycles", UNIT_CYCLES, 1e3);
    else if (text_starts(line, "(M) "))
        set_unit(reader, "cycles", UNIT_CYCLES, 1e6);
}

static void read_line(Reader *reader, Text line)
{
    if ((reader->section == FLAT_PROFILE && read_flat_row(reader, line)) ||
        (reader->section == CALL_GRAPH && read_graph_line(reader, line)))
        return;
    if (!reader->flat_rows && !reader->entries)
        read_unit(reader, line);

    const Section section = section_headed_by(line);
    double number;
    if (section != OUTSIDE) {
        reader->section = section;
    } else if (text_starts(line, "Index by function name")) {
        reader->section = OUTSIDE;
        reader->last_index = UINT64_MAX;
    } else if (text_find(line, "granularity: ") && text_skip_suffix(&line, " seconds")) {
        number_parse(text_take_last_word(&line), &reader->stated_total);
    } else if (reader->in_entry || (reader->section != OUTSIDE && take_decimal(&line, &number))) {
        import_skip_line(reader->import);
    }
}

static void add_figures(Reader *reader, MetricId cost)
{
    Graph *graph = &reader->graph;
    /* Parts of samples are rounded in each row, and then only the cumulative column adds up. */
    const bool selves_add_up = fabs(reader->self_sum - reader->cumulative) < LAST_DIGIT / 2;
    for (FunctionId function = 0; function < reader->figures.count; function++) {
        const Figures *figures = &reader->figures.at[function];
        double self = figures->graph_self, calls = figures->graph_calls;
        if (figures->is_in_flat_profile) {
            self = selves_add_up ? figures->flat_self : figures->cumulative_step;
            calls = figures->flat_calls;
        }
        graph_add_self(graph, function, cost, scaled(reader, self));
        graph_add_total(graph, function, cost, scaled(reader, fmax(figures->graph_total, 0)));
        if (calls > 0)
            graph_add_self(graph, function, graph_calls(graph), calls);
    }
}

static void check_completeness(const Reader *reader, MetricId cost)
{
    /* GNU gprof's percentages can miss 100 by more than their rounding. */
    const double least_percent_sum = 95 - (double)reader->flat_rows * LAST_DIGIT;
    if (reader->in_entry || (reader->entries && reader->last_index < reader->last_index_mentioned))
        import_incomplete(reader->import, "its call graph ends early");
    else if (reader->percent_sum > 0 && reader->percent_sum < least_percent_sum)
        import_incomplete(reader->import, "its flat profile ends early");
    else if (!reader->flat_rows && reader->stated_total >= 0)
        import_check_total(reader->import, cost, scaled(reader, reader->stated_total),
                           scaled(reader, (double)(reader->entries + 1) * LAST_DIGIT / 2));
}

static void read_gprof(Import *import)
{
    Reader reader = {
        .import = import, .graph = graph_start(import), .stated_total = -1, .subject = NONE};
    reader.graph.splits_by_calls = true;
    set_unit(&reader, "time", UNIT_NANOSECONDS, NANOSECONDS_PER_SECOND);
    for (Text line; input_line(import->input, &line);) {
        text_skip(&line, "\f");
        line = text_trim_start(line);
        if (line.length)
            read_line(&reader, line);
    }
    const MetricId cost = cost_metric(&reader);
    add_figures(&reader, cost);
    graph_finish(&reader.graph);
    /* Under -l, callers are charged for a function's first line only, so the tree knows better. */
    import->profile->metrics[cost].from_graph &= !reader.is_by_line;
    check_completeness(&reader, cost);
    ARRAY_FREE(&reader.figures);
}

const Format gprof_format = {
    .id = "gprof",
    .description = "gprof's report: the flat profile, the call graph, or both",
    .probe_text = probe,
    .read = read_gprof,
};
