/* What Python's profilers save: one dictionary in the marshal encoding,
 *
 *     {(file, line, name): (primitive calls, calls, self, total, callers)}
 *
 * in which `callers` maps such keys to (calls, primitive calls, self, total), or to a count.
 *
 * The sampling profiler of Python 3.15 ends it with the key ('__sampled__',). Its lines are those
 * that were running, and its counts are of samples. So entries wait until the end shows which kind
 * of file it is. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/python/marshal.h"
#include "parsers/formats/python/python_name.h"
#include "parsers/shapes/graph.h"

enum { KEY_FILE_NAME, KEY_LINE, KEY_NAME, KEY_SIZE };
enum { CALLER_CALLS = 0, CALLER_TOTAL = 3, CALLER_SIZE = 4 };
enum { ENTRY_SIZE = 5 };

typedef struct {
    StringId file, name;
    uint32_t line;
} Key;

typedef struct {
    uint32_t key;
    double count;
    double total; /* NAN when the file has only the count. */
} Caller;

typedef struct {
    uint32_t key;
    uint32_t callers_end; /* Its callers follow those of the entry before it. */
    double primitive_calls, calls, self, total;
} Entry;

typedef struct {
    Import *import;
    Marshal marshal;
    ARRAY(Key) keys;
    IdArray key_of_tuple;    /* Most keys are references to a tuple that was read earlier. */
    IdArray function_of_key; /* Filled once all are read. */
    ARRAY(Entry) entries;
    ARRAY(Caller) callers;
    bool is_sampled;
    Graph graph;
    MetricId time;
} Reader;

static bool probe(const Head *head)
{
    return marshal_starts_with_triple(head->text);
}

static inline double number_of(Marshal *marshal, MarshalValue value)
{
    if (value.kind == MARSHAL_NUMBER)
        return value.number;
    marshal_expect(marshal, false, "a number");
    return 0;
}

static Key parse_key(Marshal *marshal, MarshalValue value)
{
    const MarshalValue *items = value.count == KEY_SIZE ? marshal_items(marshal, value) : NULL;
    if (items && items[KEY_FILE_NAME].kind == MARSHAL_STRING &&
        items[KEY_NAME].kind == MARSHAL_STRING)
        return (Key){
            items[KEY_FILE_NAME].string, items[KEY_NAME].string,
            items[KEY_LINE].kind == MARSHAL_NUMBER ? number_to_uint32(items[KEY_LINE].number) : 0};
    marshal_expect(marshal, false, "a file, a line and a name");
    return (Key){0};
}

static uint32_t key_of(Reader *reader, MarshalValue value)
{
    const uint32_t added = (uint32_t)reader->keys.count;
    if (marshal_is_lasting_tuple(&reader->marshal, value)) {
        ARRAY_EXTEND(&reader->key_of_tuple, (size_t)value.first + 1, ARRAY_FILL_NONE);
        if (reader->key_of_tuple.at[value.first] != NONE)
            return reader->key_of_tuple.at[value.first];
        reader->key_of_tuple.at[value.first] = added;
    }
    ARRAY_PUSH(&reader->keys, parse_key(&reader->marshal, value));
    return added;
}

static void read_callers(Reader *reader)
{
    Marshal *marshal = &reader->marshal;
    marshal_enter_dictionary(marshal);
    for (MarshalValue key; (key = marshal_take(marshal)).kind != MARSHAL_END;) {
        Caller caller = {key_of(reader, key), .total = NAN};
        const MarshalValue figures = marshal_take(marshal);
        if (figures.count == CALLER_SIZE) {
            caller.count = number_of(marshal, marshal_items(marshal, figures)[CALLER_CALLS]);
            caller.total = number_of(marshal, marshal_items(marshal, figures)[CALLER_TOTAL]);
        } else {
            caller.count = number_of(marshal, figures);
        }
        if (marshal_ok(marshal))
            ARRAY_PUSH(&reader->callers, caller);
    }
}

static void read_entry(Reader *reader, MarshalValue key)
{
    Marshal *marshal = &reader->marshal;
    Entry entry = {.key = key_of(reader, key)};
    marshal_expect(marshal, marshal_enter_tuple(marshal) == ENTRY_SIZE, "a tuple of five");
    entry.primitive_calls = number_of(marshal, marshal_take(marshal));
    entry.calls = number_of(marshal, marshal_take(marshal));
    entry.self = number_of(marshal, marshal_take(marshal));
    entry.total = number_of(marshal, marshal_take(marshal));
    if (!marshal_ok(marshal))
        return;
    read_callers(reader);
    entry.callers_end = (uint32_t)reader->callers.count;
    ARRAY_PUSH(&reader->entries, entry);
}

static bool is_sampling_mark(const Reader *reader, MarshalValue key)
{
    const MarshalValue *item = key.count == 1 ? marshal_items(&reader->marshal, key) : NULL;
    return item && item->kind == MARSHAL_STRING &&
           text_is(import_text(reader->import, item->string), "__sampled__");
}

static void read_entries(Reader *reader)
{
    Marshal *marshal = &reader->marshal;
    marshal_enter_dictionary(marshal);
    for (MarshalValue key; (key = marshal_take(marshal)).kind != MARSHAL_END;) {
        if (is_sampling_mark(reader, key)) {
            reader->is_sampled = true;
            marshal_take(marshal);
        } else {
            read_entry(reader, key);
        }
    }
    if (marshal->ran_out)
        import_incomplete(reader->import, "it ends inside its dictionary");
}

/* Methods have no class here, so only their lines tell those of one name and file apart. */
static FunctionId import_key(const Reader *reader, Key key)
{
    Import *import = reader->import;
    Function function = {.name = key.name, .file = key.file, .line = key.line};
    if (!key.line && text_is(import_text(import, key.file), "~"))
        function.file = EMPTY_STRING;
    const Text name = import_text(import, key.name);
    function.is_placed = key.line && !reader->is_sampled;
    function.anonymous = function.is_placed && python_name_is_anonymous(name);
    return import_function(import, function);
}

static Place place_of_key(const Reader *reader, uint32_t key)
{
    return (Place){reader->function_of_key.at[key], reader->keys.at[key].file,
                   reader->keys.at[key].line, ROOT};
}

/* The pure Python profiler subtracts its own overhead, which can leave a little less than 0. */
static double nanoseconds(double seconds)
{
    return seconds < 0 && seconds > -1 ? 0 : round(seconds * NANOSECONDS_PER_SECOND);
}

/* Where a caller has only a count, each of its calls or samples is taken to be an average one. */
static double time_under_caller(const Reader *reader, const Entry *entry, const Caller *caller)
{
    if (!isnan(caller->total))
        return nanoseconds(caller->total);
    const double whole = reader->is_sampled ? entry->calls : entry->primitive_calls;
    return nanoseconds(entry->total * fmin(caller->count / fmax(whole, 1), 1));
}

static void add_caller(Reader *reader, const Entry *entry, FunctionId callee, const Caller *caller)
{
    Graph *graph = &reader->graph;
    const FunctionId function = reader->function_of_key.at[caller->key];
    const EdgeId edge = graph_edge(graph, function, callee);
    const double time = time_under_caller(reader, entry, caller);
    graph_add_to_edge(graph, edge, reader->time, time);
    if (reader->is_sampled)
        import_call_cost(reader->import, place_of_key(reader, caller->key), callee, reader->time,
                         time);
    else
        graph_add_to_edge(graph, edge, graph_calls(graph), caller->count);
}

static FunctionId add_entry(Reader *reader, const Entry *entry)
{
    Graph *graph = &reader->graph;
    const FunctionId function = reader->function_of_key.at[entry->key];
    graph_add_self(graph, function, reader->time, nanoseconds(entry->self));
    if (reader->is_sampled) {
        /* Under recursion the totals of a function's lines overlap, so they are not added up. */
        import_line_cost(reader->import, place_of_key(reader, entry->key), reader->time,
                         nanoseconds(entry->self));
        if (entry->calls > 0)
            reader->import->recording.interval = nanoseconds(entry->total / entry->calls);
    } else {
        graph_add_total(graph, function, reader->time, nanoseconds(entry->total));
        graph_add_self(graph, function, graph_calls(graph), entry->calls);
    }
    return function;
}

static void read_pstats(Import *import)
{
    Reader reader = {.import = import,
                     .marshal = {.import = import},
                     .graph = graph_start(import),
                     .time = import_metric(import, text_of("time"), UNIT_NANOSECONDS)};
    read_entries(&reader);
    marshal_free(&reader.marshal);
    ARRAY_FREE(&reader.key_of_tuple);
    ARRAY_EACH (key, &reader.keys)
        ARRAY_PUSH(&reader.function_of_key, import_key(&reader, *key));
    uint32_t caller = 0;
    for (size_t i = 0; i < reader.entries.count && input_poll_at(import->input, i + 1); i++) {
        const Entry *entry = &reader.entries.at[i];
        const FunctionId function = add_entry(&reader, entry);
        for (; caller < entry->callers_end; caller++)
            add_caller(&reader, entry, function, &reader.callers.at[caller]);
    }
    ARRAY_FREE(&reader.keys);
    ARRAY_FREE(&reader.function_of_key);
    ARRAY_FREE(&reader.entries);
    ARRAY_FREE(&reader.callers);
    graph_finish(&reader.graph);
}

const Format pstats_format = {
    .id = "pstats",
    .description = "Python's cProfile and profile, saved with -o or dump_stats()",
    .probe_binary = probe,
    .read = read_pstats,
};
