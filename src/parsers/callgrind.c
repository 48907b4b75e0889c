/* The callgrind format, which cachegrind, Xdebug, yappi and others write too. Lines such as `fn=`
 * set the context for the cost lines after them. The parts of a file are added up. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/shapes/graph.h"

#include <ctype.h>

typedef enum { OBJECT_NAME, FILE_NAME, FUNCTION_NAME, NAME_KINDS } NameKind;

/* From `(id)` to StringId. Ids mostly count up from 1, but need not. */
typedef struct {
    IdArray of_small_id;
    IntMap of_large_id;
} Names;

/* A cost line's numbers. Those left out at its end are 0. */
typedef struct {
    double at[METRIC_LIMIT];
    uint32_t count;
} Costs;

typedef struct {
    Import *import;
    Graph graph;
    Names names[NAME_KINDS];

    /* The header of the current part. */
    MetricId events[METRIC_LIMIT];
    uint32_t event_count;
    uint32_t position_count, line_position; /* The latter is NONE without line numbers. */
    const char *closing_key; /* Of the line that this producer ends with; NULL when unknown. */
    bool is_open;            /* That line is still due. */

    StringId object;
    Place place;
    Function callee; /* Its module and file are NONE until given. */
    bool is_call_cost_next;
    EdgeId edge;
    Costs unbooked; /* Self cost at `place`. */

    double stated_totals[METRIC_LIMIT];
    bool has_totals, saw_negative;
} Reader;

static const Function no_callee = {.name = NONE, .module = NONE, .file = NONE};

static bool probe(const Head *head)
{
    Text rest = head->text;
    if (text_starts(rest, "# callgrind format"))
        return true;
    bool has_events = false;
    for (Text line; text_take_line(&rest, &line);) {
        if (has_events && text_starts(line, "fn="))
            return true;
        has_events |= text_starts(line, "events: ");
    }
    return false;
}

/* A function's first line with a cost stands for its definition. */
static void note_function_line(const Reader *reader)
{
    Function function = reader->import->profile->symbols->functions.at[reader->place.function];
    if (!function.line && function.file == reader->place.file && reader->place.line) {
        function.line = reader->place.line;
        symbols_function(reader->import->profile->symbols, function);
    }
}

static FunctionId current_function(Reader *reader)
{
    if (reader->place.function == NONE)
        reader->place.function = import_name(reader->import, text_of("[no function]"));
    return reader->place.function;
}

/* Due before `place` or the events change. */
static void book_self_cost(Reader *reader)
{
    Costs *costs = &reader->unbooked;
    if (!costs->count)
        return;
    const FunctionId function = current_function(reader);
    note_function_line(reader);
    for (uint32_t i = 0; i < costs->count; i++) {
        graph_add_self(&reader->graph, function, reader->events[i], costs->at[i]);
        import_line_cost(reader->import, reader->place, reader->events[i], costs->at[i]);
        costs->at[i] = 0;
    }
    costs->count = 0;
}

/* What is not a short decimal: hexadecimal, a fraction, a negative, or cachegrind's `.` for 0. */
__attribute__((cold, noinline)) static const char *scan_rare_number(const char *at, const char *end,
                                                                    double *value)
{
    Text rest = text_between(at, end);
    Text word = text_take_word(&rest);
    const char *after = text_end(word);
    uint64_t bits = 0;
    if (text_is(word, ".") ||
        (text_starts(word, "0x") && number_take_hex(&word, &bits) && !word.length)) {
        *value = (double)bits;
        return after;
    }
    return number_parse(word, value) ? after : NULL;
}

static inline const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    return at;
}

/* Returns where the next word starts, or NULL for no number. Nearly all of a file is short decimals
 * with one space between. No digit follows a line, so the loop needs no bound. */
static inline const char *scan_number(const char *at, const char *end, double *value)
{
    enum { MOST_DIGITS = 18 };
    if (is_digit(*at)) {
        const char *after = at + 1;
        uint64_t sum = (uint64_t)(*at - '0');
        for (; is_digit(*after); after++)
            sum = sum * 10 + (uint64_t)(*after - '0');
        *value = (double)(int64_t)sum;
        if (after - at <= MOST_DIGITS && after == end)
            return end;
        if (after - at <= MOST_DIGITS && after[0] == ' ' && after[1] > ' ')
            return after + 1;
    }
    at = scan_rare_number(at, end, value);
    return at ? skip_blanks(at, end) : NULL;
}

static inline bool scan_costs(const Reader *reader, const char *at, const char *end, Costs *costs)
{
    uint32_t count = 0;
    while (at < end) {
        if (count == reader->event_count || !(at = scan_number(at, end, &costs->at[count++])))
            return false;
    }
    costs->count = count;
    return true;
}

/* Each position is absolute, `+n`, `-n` or `*`. Returns where the costs start, or NULL. */
static inline const char *scan_positions(const Reader *reader, const char *at, const char *end,
                                         uint32_t *line)
{
    for (uint32_t i = 0; at && i < reader->position_count; i++) {
        const char sign = *at;
        double value = 0;
        if (sign == '*') {
            at = skip_blanks(at + 1, end);
            continue;
        }
        at = scan_number(at + (sign == '+' || sign == '-'), end, &value);
        if (i != reader->line_position)
            continue;
        if (!is_digit(sign))
            value = sign == '-' ? *line - value : *line + value;
        *line = value > 0 && value <= UINT32_MAX ? (uint32_t)value : 0;
    }
    return at;
}

static bool read_cost_line(Reader *reader, Text text)
{
    const bool is_call = reader->is_call_cost_next;
    reader->is_call_cost_next = false;
    uint32_t line = reader->place.line;
    Costs costs;
    const char *at = scan_positions(reader, text.at, text_end(text), &line);
    if (!at || !scan_costs(reader, at, text_end(text), &costs))
        return false;
    if (line != reader->place.line) {
        book_self_cost(reader);
        reader->place.line = line;
    }
    for (uint32_t i = 0; i < costs.count; i++) {
        if (costs.at[i] < 0)
            reader->saw_negative = true;
        else if (is_call)
            graph_add_to_edge(&reader->graph, reader->edge, reader->events[i], costs.at[i]);
        else
            reader->unbooked.at[i] += costs.at[i];
    }
    if (!is_call)
        reader->unbooked.count = MAX(reader->unbooked.count, costs.count);
    return true;
}

static StringId *name_slot(Names *names, uint64_t id)
{
    enum { SMALL_ID_LIMIT = 1 << 20 };
    if (id >= SMALL_ID_LIMIT)
        return intmap_slot(&names->of_large_id, id);
    ARRAY_EXTEND(&names->of_small_id, id + 1, ARRAY_FILL_NONE);
    return &names->of_small_id.at[id];
}

/* `name`, `(id) name`, or `(id)` for a name given earlier. */
static StringId read_name(Reader *reader, NameKind kind, Text text)
{
    Text rest = text = text_trim_start(text);
    uint64_t id;
    if (text_skip(&rest, "(") && number_take_unsigned(&rest, &id) && text_skip(&rest, ")")) {
        StringId *name = name_slot(&reader->names[kind], id);
        if (rest.length)
            *name = import_string(reader->import, text_trim_start(rest));
        else if (*name == NONE)
            *name = import_string(reader->import, text);
        return *name;
    }
    return import_string(reader->import, text);
}

/* Valgrind writes `???` for an unknown file or object, and Python's tools `~` for no file. */
static StringId read_path(Reader *reader, NameKind kind, Text text)
{
    const StringId path = read_name(reader, kind, text);
    const Text name = symbols_text(reader->import->profile->symbols, path);
    return text_is(name, "???") || text_is(name, "~") ? EMPTY_STRING : path;
}

static bool read_call(Reader *reader, Text text)
{
    Function callee = reader->callee;
    double count = 0;
    const bool is_valid = callee.name != NONE && number_take(&text, &count);
    reader->is_call_cost_next = true;
    reader->edge = NONE;
    reader->callee.module = reader->callee.file = NONE;
    if (!is_valid)
        return false;
    callee.module = callee.module != NONE ? callee.module : reader->object;
    callee.file = callee.file != NONE ? callee.file : reader->place.file;

    Graph *graph = &reader->graph;
    const FunctionId function = import_function(reader->import, callee);
    reader->edge = graph_edge(graph, current_function(reader), function);
    graph_add_to_edge(graph, reader->edge, graph_calls(graph), count);
    graph_add_self(graph, function, graph_calls(graph), count);
    return true;
}

static void enter_function(Reader *reader, Text text)
{
    book_self_cost(reader);
    const Function function = {.name = read_name(reader, FUNCTION_NAME, text),
                               .module = reader->object,
                               .file = reader->place.file};
    reader->place.function = import_function(reader->import, function);
    reader->is_call_cost_next = false;
}

static bool read_context(Reader *reader, Text line)
{
    /* A jump's target is not needed, and the line after it is a cost line without costs. */
    if (text_starts(line, "jcnd=") || text_starts(line, "jump="))
        return true;
    if (text_skip(&line, "calls="))
        return read_call(reader, line);
    if (text_skip(&line, "cfn=")) {
        reader->callee.name = read_name(reader, FUNCTION_NAME, line);
    } else if (text_skip(&line, "cfi=") || text_skip(&line, "cfl=")) {
        reader->callee.file = read_path(reader, FILE_NAME, line);
    } else if (text_skip(&line, "cob=")) {
        reader->callee.module = read_path(reader, OBJECT_NAME, line);
    } else if (text_skip(&line, "fn=")) {
        enter_function(reader, line);
    } else if (text_skip(&line, "fl=") || text_skip(&line, "fi=") || text_skip(&line, "fe=")) {
        book_self_cost(reader);
        reader->place.file = read_path(reader, FILE_NAME, line);
    } else if (text_skip(&line, "ob=")) {
        reader->object = read_path(reader, OBJECT_NAME, line);
    } else if (text_skip(&line, "jfi=")) {
        read_name(reader, FILE_NAME, line);
    } else if (text_skip(&line, "jfn=") || text_skip(&line, "frfn=")) {
        read_name(reader, FUNCTION_NAME, line);
    } else {
        return text_starts(line, "rec=");
    }
    return true;
}

static void read_events(Reader *reader, Text names)
{
    book_self_cost(reader);
    reader->event_count = 0;
    for (Text name; (name = text_take_word(&names)).length;) {
        if (reader->event_count == METRIC_LIMIT) {
            input_fail(reader->import->input, "more events than the limit of %d", METRIC_LIMIT);
            return;
        }
        reader->events[reader->event_count++] = import_metric(reader->import, name, UNIT_COUNT);
    }
    reader->is_open = true;
}

static void read_positions(Reader *reader, Text names)
{
    reader->position_count = 0;
    reader->line_position = NONE;
    for (Text name; (name = text_take_word(&names)).length; reader->position_count++) {
        if (text_is(name, "line"))
            reader->line_position = reader->position_count;
    }
}

static void read_totals(Reader *reader, Text text)
{
    Costs totals;
    if (!scan_costs(reader, text.at, text_end(text), &totals))
        return;
    for (uint32_t i = 0; i < totals.count; i++)
        reader->stated_totals[reader->events[i]] += totals.at[i];
    reader->has_totals = true;
}

/* Only valgrind's closing line is the sum of the costs. Any other `summary:` is measured apart. */
static bool read_header(Reader *reader, Text line)
{
    size_t length = 0;
    while (length < line.length && islower((unsigned char)line.at[length]))
        length++;
    const Text key = text_first(line, length);
    Text value = text_after(line, length);
    if (!text_skip(&value, ":"))
        return false;
    value = text_trim_start(value);

    if (text_is(key, "events")) {
        read_events(reader, value);
    } else if (text_is(key, "positions")) {
        read_positions(reader, value);
    } else if (text_is(key, "cmd")) {
        import_title(reader->import, text_base_name(text_take_word(&value)));
    } else if (text_is(key, "creator")) {
        reader->closing_key = text_starts(value, "callgrind-") ? "totals" : NULL;
    } else if (text_is(key, "desc") && text_find(value, " cache:") && !reader->closing_key) {
        reader->closing_key = "summary";
    } else if (text_is(key, reader->closing_key ? reader->closing_key : "totals")) {
        read_totals(reader, value);
        reader->is_open = false;
    }
    return true;
}

static bool read_line(Reader *reader, Text line)
{
    const char first = *line.at;
    if (reader->is_open && (is_digit(first) || first == '+' || first == '-' || first == '*'))
        return read_cost_line(reader, line);
    if (reader->event_count && read_context(reader, line))
        return reader->is_open = true;
    return first == '#' || read_header(reader, line) || !reader->is_open;
}

static void check_totals(const Reader *reader)
{
    Import *import = reader->import;
    if (reader->saw_negative)
        import_warn(import, "negative costs, such as freed memory, were taken as 0");
    if (reader->is_call_cost_next) {
        import_incomplete(import, "it ends inside a call");
    } else if (reader->is_open && reader->closing_key) {
        import_incomplete(import, "it ends before its totals");
    } else if (reader->has_totals && !reader->is_open) {
        for (uint32_t i = 0; i < reader->event_count; i++) {
            const double stated = reader->stated_totals[reader->events[i]];
            import_check_total(import, reader->events[i], stated, stated * 0x1p-44);
        }
    }
}

static void read_callgrind(Import *import)
{
    Reader reader = {
        .import = import,
        .graph = graph_start(import),
        .position_count = 1,
        .place = {.function = NONE},
        .callee = no_callee,
    };
    for (Text line; input_line(import->input, &line);) {
        line = text_trim_start(line);
        if (line.length && !read_line(&reader, line))
            import_skip_line(import);
    }
    book_self_cost(&reader);
    for (NameKind kind = 0; kind < NAME_KINDS; kind++) {
        ARRAY_FREE(&reader.names[kind].of_small_id);
        intmap_free(&reader.names[kind].of_large_id);
    }
    graph_finish(&reader.graph);
    check_totals(&reader);
}

const Format callgrind_format = {
    .id = "callgrind",
    .description = "Valgrind's callgrind and cachegrind; also Xdebug, yappi and others",
    .probe_text = probe,
    .read = read_callgrind,
};
