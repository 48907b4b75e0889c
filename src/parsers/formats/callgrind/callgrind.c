/* The callgrind format, which cachegrind, Xdebug, yappi and others write too. Lines such as `fn=`
 * set the context for the cost lines after them. The parts of a file are added up. */
#include "parsers/core/format.h"

#include "base/idmap.h"
#include "base/number.h"
#include "parsers/formats/callgrind/scanner.h"
#include "parsers/shapes/graph.h"

typedef enum { OBJECT_NAME, FILE_NAME, FUNCTION_NAME, NAME_KINDS } NameKind;

/* A call that was made by code inlined from another file. */
typedef struct {
    Place place;
    FunctionId callee;
    MetricId event;
    double cost;
} InlinedCall;

typedef struct {
    Import *import;
    Graph graph;
    IdMap names[NAME_KINDS];       /* From `(id)` to StringId. */
    MetricId events[METRIC_LIMIT]; /* Of the current part. */
    uint32_t event_count;

    StringId object;
    Place place;
    Function callee;   /* Its module and file are NONE until given. */
    FunctionId called; /* By the latest `calls=`; NONE if that was damaged. */
    EdgeId edge;
    StringId own_file;                /* Of the current function. */
    ARRAY(InlinedCall) inlined_calls; /* Since the latest line of that file. */

    bool is_cachegrind;
    IdMap latest_of_name; /* For cachegrind: from a name to a function. */

    double stated_totals[METRIC_LIMIT];
    bool has_totals;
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
    Function function = import_known_function(reader->import, reader->place.function);
    if (!function.line && function.file == reader->place.file && reader->place.line) {
        function.line = reader->place.line;
        import_function(reader->import, function);
    }
}

static FunctionId current_function(Reader *reader)
{
    if (reader->place.function == NONE)
        reader->place.function = import_name(reader->import, text_of("[no function]"));
    return reader->place.function;
}

/* `name`, `(id) name`, or `(id)` for a name given earlier. */
static StringId read_name(Reader *reader, NameKind kind, Text text)
{
    Text rest = text = text_trim_start(text);
    uint64_t id;
    if (text_skip(&rest, "(") && number_take_unsigned(&rest, &id) && text_skip(&rest, ")")) {
        StringId *name = idmap_slot(&reader->names[kind], id);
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
    const Text name = import_text(reader->import, path);
    return text_is(name, "???") || text_is(name, "~") ? EMPTY_STRING : path;
}

static void read_call(Reader *reader, double count)
{
    Function callee = reader->callee;
    reader->edge = reader->called = NONE;
    reader->callee.module = reader->callee.file = NONE;
    if (isnan(count))
        return;
    callee.module = callee.module != NONE ? callee.module : reader->object;
    callee.file = callee.file != NONE ? callee.file : reader->place.file;

    Graph *graph = &reader->graph;
    const FunctionId function = reader->called = import_function(reader->import, callee);
    reader->edge = graph_edge(graph, current_function(reader), function);
    graph_add_to_edge(graph, reader->edge, graph_calls(graph), count);
    graph_add_self(graph, function, graph_calls(graph), count);
}

/* The file does not say which line the code was inlined into, and that is the line that a reader
 * looks for. It is taken to be the one that the function goes on with, or 0 if there is none. */
static void place_inlined_calls(Reader *reader, uint32_t own_line)
{
    ARRAY_EACH (call, &reader->inlined_calls) {
        const Place own = {call->place.function, reader->own_file, own_line, ROOT};
        import_call_cost(reader->import, own_line ? own : call->place, call->callee, call->event,
                         call->cost);
    }
    reader->inlined_calls.count = 0;
}

static void add_call_cost(Reader *reader, MetricId event, double cost)
{
    graph_add_to_edge(&reader->graph, reader->edge, event, cost);
    if (reader->called == NONE || cost == 0)
        return;
    if (reader->place.file == reader->own_file)
        import_call_cost(reader->import, reader->place, reader->called, event, cost);
    else
        ARRAY_PUSH(&reader->inlined_calls,
                   (InlinedCall){reader->place, reader->called, event, cost});
}

static bool is_header_file(const Import *import, StringId file)
{
    const Text name = text_base_name(import_text(import, file));
    const char *dot = text_find_last_char(name, '.');
    const Text extension = text_between(dot ? dot : text_end(name), text_end(name));
    return !dot || text_is(extension, ".h") || text_is(extension, ".hh") ||
           text_is(extension, ".hpp") || text_is(extension, ".tcc") || text_is(extension, ".inl");
}

/* Cachegrind lists a function again under each header that code was inlined from, in any order.
 * Only a name in two source files is two functions. */
static FunctionId cachegrind_function(Reader *reader, Function function)
{
    Import *import = reader->import;
    FunctionId *latest = idmap_slot(&reader->latest_of_name, function.name);
    if (*latest != NONE && is_header_file(import, function.file))
        return *latest;
    if (*latest != NONE) {
        const Function known = import_known_function(import, *latest);
        if (is_header_file(import, known.file))
            import_refine_function(import, *latest,
                                   (Function){known.name, known.module, .file = function.file});
    }
    return *latest = import_function(import, function);
}

static void enter_function(Reader *reader, Text text)
{
    place_inlined_calls(reader, 0);
    reader->own_file = reader->place.file;
    const Function function = {.name = read_name(reader, FUNCTION_NAME, text),
                               .module = reader->object,
                               .file = reader->place.file};
    reader->place.function = reader->is_cachegrind ? cachegrind_function(reader, function)
                                                   : import_function(reader->import, function);
}

static void add_costs(Reader *reader, const Statement *statement, const double *costs)
{
    const size_t count = statement->length / sizeof *costs;
    reader->place.line = statement->line;
    if (reader->place.file == reader->own_file && statement->line)
        place_inlined_calls(reader, statement->line);
    if (statement->says == SAYS_SELF_COST) {
        current_function(reader);
        note_function_line(reader);
    }
    reader->has_totals |= statement->says == SAYS_TOTALS;
    for (size_t i = 0; i < count; i++) {
        const MetricId event = reader->events[i];
        if (statement->says == SAYS_CALL_COST) {
            add_call_cost(reader, event, costs[i]);
        } else if (statement->says == SAYS_SELF_COST) {
            graph_add_self(&reader->graph, reader->place.function, event, costs[i]);
            import_line_cost(reader->import, reader->place, event, costs[i]);
        } else {
            reader->stated_totals[event] += costs[i];
        }
    }
}

static void read_statement(Reader *reader, const Statement *statement, const void *rest)
{
    Text text = {rest, statement->length};
    switch (statement->says) {
    case SAYS_SELF_COST:
    case SAYS_CALL_COST:
    case SAYS_TOTALS:
        add_costs(reader, statement, rest);
        break;
    case SAYS_CALLS:
        read_call(reader, *(const double *)rest);
        break;
    case SAYS_CALLEE:
        reader->callee.name = read_name(reader, FUNCTION_NAME, text);
        break;
    case SAYS_CALLEE_FILE:
        reader->callee.file = read_path(reader, FILE_NAME, text);
        break;
    case SAYS_CALLEE_OBJECT:
        reader->callee.module = read_path(reader, OBJECT_NAME, text);
        break;
    case SAYS_FUNCTION:
        enter_function(reader, text);
        break;
    case SAYS_FILE:
        reader->place.file = read_path(reader, FILE_NAME, text);
        break;
    case SAYS_OBJECT:
        reader->object = read_path(reader, OBJECT_NAME, text);
        break;
    case SAYS_OTHER_FILE:
    case SAYS_OTHER_FUNCTION:
        read_name(reader, statement->says == SAYS_OTHER_FILE ? FILE_NAME : FUNCTION_NAME, text);
        break;
    case SAYS_EVENTS:
        reader->event_count = 0;
        for (Text name; (name = text_take_word(&text)).length;)
            reader->events[reader->event_count++] = import_metric(reader->import, name, UNIT_COUNT);
        break;
    case SAYS_COMMAND:
        import_command(reader->import, text);
        break;
    case SAYS_CREATOR:
        reader->import->recording.profiler = import_string(reader->import, text);
        reader->is_cachegrind = text_is(text, CACHEGRIND);
        break;
    }
}

static void check_ending(const Reader *reader, const Scanner *scanner)
{
    Import *import = reader->import;
    import_add_skipped(import, &scanner->skipped);
    if (scanner->saw_negative)
        import_warn(import, "negative costs, such as freed memory, were taken as 0");
    if (scanner->is_call_cost_next) {
        import_incomplete(import, "it ends inside a call");
    } else if ((scanner->is_open && scanner->closing_key) || scanner->is_summary_due) {
        import_incomplete(import, "it ends before its totals");
    } else if (reader->has_totals && !scanner->is_open) {
        for (uint32_t i = 0; i < reader->event_count; i++) {
            const double stated = reader->stated_totals[reader->events[i]];
            const double tolerance = stated * 0x1p-44; /* For sums beyond a double's digits. */
            if (scanner->totals_lack_newline &&
                import_total(import, reader->events[i]) > stated + tolerance)
                import_incomplete(import, "it ends inside its totals");
            else
                import_check_total(import, reader->events[i], stated, tolerance);
        }
    }
}

static void read_callgrind(Import *import)
{
    Reader reader = {
        .import = import,
        .graph = graph_start(import),
        .names = {IDMAP_START, IDMAP_START, IDMAP_START},
        .place = {.function = NONE},
        .callee = no_callee,
        .called = NONE,
        .latest_of_name = IDMAP_START,
    };
    Scanner scanner = SCANNER_START;
    Relay *relay = relay_start(import, scanner_produce, &scanner);
    for (Text records; relay_next(relay, &records);) {
        while (records.length) {
            const Statement *statement = RECORD_TAKE(&records, Statement);
            read_statement(&reader, statement, record_take(&records, statement->length));
        }
    }
    relay_stop(relay);
    place_inlined_calls(&reader, 0);
    ARRAY_FREE(&reader.inlined_calls);
    for (NameKind kind = 0; kind < NAME_KINDS; kind++)
        idmap_free(&reader.names[kind]);
    idmap_free(&reader.latest_of_name);
    graph_finish(&reader.graph);
    check_ending(&reader, &scanner);
}

const Format callgrind_format = {
    .id = "callgrind",
    .description = "Valgrind's callgrind and cachegrind; also Xdebug, yappi and others",
    .probe_text = probe,
    .read = read_callgrind,
};
