/* gprof's report, as GNU, BSD and AIX print it: a flat profile, a call graph, or both in either
 * order. The flat profile rules, since the call graph leaves out the profiler's own functions. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/gprof/fields.h"
#include "parsers/formats/gprof/flat.h"
#include "parsers/shapes/graph.h"

#include <math.h>

typedef enum { OUTSIDE, FLAT_PROFILE, CALL_GRAPH } Section;

/* What the report says of a function, summed over those of one name. */
typedef struct {
    bool is_in_flat_profile;
    double flat_self, flat_calls;
    double graph_self, graph_calls, graph_total;
} Figures;

/* A line of an entry that names a caller or a callee. */
typedef struct {
    FunctionId caller, callee;
    uint64_t caller_index;
    double cost, calls;
} Arc;

typedef struct {
    Import *import;
    Graph graph;
    ARRAY(Figures) figures;
    Section section;

    const char *metric_name;
    Unit unit;
    double scale;
    double stated_total; /* Negative when there is none. */

    FlatProfile flat;
    bool is_by_line, in_entry, is_past_primary;
    FunctionId subject; /* Of the entry, once its primary line is read; NONE for a whole cycle. */
    ARRAY(Arc) arcs_in; /* From the lines above the primary ones. */
    size_t first_arc_of_entry;
    IntMap entries; /* The indexes that have one. */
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

/* Without --inline-file-names, the flat profile has only the name to identify a function. */
static FunctionId function_labelled(Reader *reader, const RowLabel *label)
{
    Function described = {.name = import_string(reader->import, label->name)};
    if (label->line && !label->is_one_line) {
        described.file = import_string(reader->import, label->file);
        described.line = label->line;
        described.is_placed = true;
    }
    const FunctionId function = import_function(reader->import, described);
    ARRAY_EXTEND(&reader->figures, (size_t)function + 1, 0);
    reader->is_by_line |= label->is_one_line;
    return function;
}

/* This is called only after the headings, which name the unit. */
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
    if (!gprof_take_decimal(&line, &percent) || !gprof_take_decimal(&line, &cumulative) ||
        !gprof_take_decimal(&line, &self))
        return false;
    const double calls = gprof_take_calls(&line);
    while (gprof_take_decimal(&line, &per_call))
        continue;
    const RowLabel label = gprof_parse_label(line);
    if (!label.name.length || !import_check_weight(reader->import, self))
        return false;

    const FunctionId function = function_labelled(reader, &label);
    Figures *figures = &reader->figures.at[function];
    figures->is_in_flat_profile = true;
    figures->flat_calls += calls;
    reader->last_index_mentioned = MAX(reader->last_index_mentioned, label.index);
    const Place place = {function, import_string(reader->import, label.file), label.line, ROOT};
    flat_profile_add(&reader->flat, (FlatRow){place, percent, cumulative, self});
    return true;
}

/* `[3] 48.0 0.03 0.33 6005000 name [3]`. The first index is cut off after six characters. */
static bool read_primary_line(Reader *reader, Text line)
{
    double percent, self, children;
    if (!text_starts(text_take_word(&line), "[") || !gprof_take_decimal(&line, &percent) ||
        !gprof_take_decimal(&line, &self) || !gprof_take_decimal(&line, &children))
        return false;
    const double calls = gprof_take_calls(&line);
    const RowLabel label = gprof_parse_label(line);
    if (!label.index || !import_check_weight(reader->import, self))
        return false;
    reader->last_index = label.index;
    *intmap_slot(&reader->entries, label.index) = 0;
    reader->is_past_primary = true;
    reader->subject = NONE;
    if (!text_starts(label.name, "<cycle ")) {
        reader->subject = function_labelled(reader, &label);
        Figures *figures = &reader->figures.at[reader->subject];
        figures->graph_self += self;
        figures->graph_total += self + children;
        figures->graph_calls += calls;
    }
    for (; reader->first_arc_of_entry < reader->arcs_in.count; reader->first_arc_of_entry++)
        reader->arcs_in.at[reader->first_arc_of_entry].callee = reader->subject;
    return true;
}

static void add_arc(Reader *reader, const Arc *arc)
{
    Graph *graph = &reader->graph;
    const EdgeId edge = graph_edge(graph, arc->caller, arc->callee);
    graph_add_to_edge(graph, edge, cost_metric(reader), scaled(reader, arc->cost));
    graph_add_to_edge(graph, edge, graph_calls(graph), arc->calls);
}

/* An arc is printed at both its ends, and is taken from the caller's entry if there is one. There
 * is none for a function without time or callers, such as a quick main(), or for a line under -l.
 */
static void add_arcs_from_unlisted_callers(Reader *reader)
{
    ARRAY_EACH (arc, &reader->arcs_in) {
        if (arc->callee != NONE && !intmap_find(&reader->entries, arc->caller_index))
            add_arc(reader, arc);
    }
}

/* `0.06 0.00 1000000/5490000 name [4]`, or just the count inside a cycle. */
static bool read_neighbour(Reader *reader, Text line)
{
    double self = 0, children = 0;
    if (!is_digit(*line.at) ||
        (gprof_take_decimal(&line, &self) && !gprof_take_decimal(&line, &children)))
        return false;
    const double calls = gprof_take_calls(&line);
    if (!text_ends(line, "]") && !text_ends(line, ")"))
        return false;
    if (reader->is_past_primary && reader->subject == NONE)
        return true;

    const RowLabel label = gprof_parse_label(line);
    const FunctionId other = function_labelled(reader, &label);
    if (!reader->is_past_primary) {
        ARRAY_PUSH(&reader->arcs_in, (Arc){other, NONE, label.index, self + children, calls});
        return true;
    }
    reader->last_index_mentioned = MAX(reader->last_index_mentioned, label.index);
    add_arc(reader, &(Arc){reader->subject, other, .cost = self + children, .calls = calls});
    /* One C++ destructor calls another of the same name, whose own entry has this cost too. */
    if (other == reader->subject)
        reader->figures.at[reader->subject].graph_total -= self + children;
    return true;
}

static bool read_graph_line(Reader *reader, Text line)
{
    if (text_starts(line, "-----")) {
        reader->in_entry = reader->is_past_primary = false;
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
    Text rest = line;
    double seconds;
    if (text_skip(&rest, "Each sample counts as ")) {
        if (!text_find(rest, " seconds"))
            set_unit(reader, "samples", UNIT_COUNT, 1);
        else if (number_take(&rest, &seconds))
            reader->import->recording.interval = seconds * NANOSECONDS_PER_SECOND;
    }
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
    if (!reader->flat.rows.count && !reader->last_index)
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
    } else if (reader->in_entry ||
               (reader->section != OUTSIDE && gprof_take_decimal(&line, &number))) {
        import_skip_line(reader->import);
    }
}

static void add_figures(Reader *reader, MetricId cost)
{
    Graph *graph = &reader->graph;
    flat_profile_undo_rounding(&reader->flat);
    ARRAY_EACH (row, &reader->flat.rows) {
        reader->figures.at[row->place.function].flat_self += row->self;
        import_line_cost(reader->import, row->place, cost, scaled(reader, row->self));
    }
    for (FunctionId function = 0; function < reader->figures.count; function++) {
        const Figures *figures = &reader->figures.at[function];
        double self = figures->graph_self, calls = figures->graph_calls;
        if (figures->is_in_flat_profile) {
            self = figures->flat_self;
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
    const size_t entry_count = reader->entries.entries.count;
    /* GNU gprof's percentages can miss 100 by more than their rounding. */
    const double least_percent_sum = 95 - (double)reader->flat.rows.count * LAST_DIGIT;
    if (reader->in_entry || (entry_count && reader->last_index < reader->last_index_mentioned))
        import_incomplete(reader->import, "its call graph ends early");
    else if (reader->flat.percent_sum > 0 && reader->flat.percent_sum < least_percent_sum)
        import_incomplete(reader->import, "its flat profile ends early");
    else if (!reader->flat.rows.count && reader->stated_total >= 0)
        import_check_total(reader->import, cost, scaled(reader, reader->stated_total),
                           scaled(reader, (double)(entry_count + 1) * LAST_DIGIT / 2));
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
    add_arcs_from_unlisted_callers(&reader);
    add_figures(&reader, cost);
    /* Under -l, callers are charged for a function's first line only, so the tree knows better. */
    reader.graph.has_partial_edges = reader.is_by_line;
    graph_finish(&reader.graph);
    check_completeness(&reader, cost);
    ARRAY_FREE(&reader.figures);
    ARRAY_FREE(&reader.flat.rows);
    ARRAY_FREE(&reader.arcs_in);
    intmap_free(&reader.entries);
}

const Format gprof_format = {
    .id = "gprof",
    .description = "gprof's report: the flat profile, the call graph, or both",
    .probe_text = probe,
    .read = read_gprof,
};
