/* What Python's cProfile and profile save: one dictionary in the marshal encoding,
 *
 *     {(file, line, name): (primitive calls, calls, self, total, callers)}
 *
 * in which `callers` maps such keys to (calls, primitive calls, self, total), or to a count. */
#include "parsers/core/format.h"

#include "base/intmap.h"
#include "base/number.h"
#include "parsers/shapes/graph.h"

#include <math.h>

/* A type code with this bit adds its value to those that `r` can refer to. */
enum { REMEMBER = 0x80 };
enum { KEY_SIZE = 3, CALLER_SIZE = 4, ENTRY_SIZE = 5 };
enum { SELF = 2, TOTAL = 3 }; /* In an entry and in a caller. */

typedef struct {
    double number;
    StringId string; /* NONE for a number. */
} Scalar;

/* A scalar, or a tuple of them. An entry's tuple and dictionaries are walked, not kept. */
typedef struct {
    uint32_t count; /* 0 for anything else. */
    Scalar at[CALLER_SIZE];
} Value;

typedef struct {
    Import *import;
    Graph graph;
    MetricId time;
    ARRAY(Value) remembered;
    IdArray interned;     /* Python 2's strings, for `R`. */
    IntMap first_of_name; /* By name and file. */
    bool ran_out;
} Reader;

static bool is_string_code(int code)
{
    return text_find_char(text_of("stuaAzZ"), (char)code) != NULL;
}

/* A dictionary whose first key is a tuple of three that starts with a string. */
static bool probe(const Head *head)
{
    const unsigned char *bytes = (const unsigned char *)head->text.at;
    if (head->text.length < 8 || (bytes[0] & ~REMEMBER) != '{')
        return false;
    if ((bytes[1] & ~REMEMBER) == ')')
        return bytes[2] == KEY_SIZE && is_string_code(bytes[3] & ~REMEMBER);
    return (bytes[1] & ~REMEMBER) == '(' && memcmp(bytes + 2, "\3\0\0\0", 4) == 0 &&
           is_string_code(bytes[6] & ~REMEMBER);
}

static bool is_ok(const Reader *reader)
{
    return !reader->ran_out && !input_failed(reader->import->input);
}

static void expect(Reader *reader, bool holds, const char *what)
{
    if (!holds && is_ok(reader))
        input_fail(reader->import->input, "damaged pstats data: expected %s", what);
}

static Text take_bytes(Reader *reader, uint64_t count)
{
    Text bytes;
    if (is_ok(reader) && input_take(reader->import->input, count, &bytes))
        return bytes;
    reader->ran_out = true;
    return (Text){0};
}

static uint64_t take_little_endian(Reader *reader, size_t size)
{
    const Text bytes = take_bytes(reader, size);
    uint64_t value = 0;
    for (size_t i = bytes.length; i--;)
        value = value << 8 | (unsigned char)bytes.at[i];
    return value;
}

/* A value's type, and its place among the remembered ones, which is given out before it is read. */
typedef struct {
    int code;
    uint32_t slot;
} Type;

static Type take_type(Reader *reader)
{
    const int code = (int)take_little_endian(reader, 1);
    if (!(code & REMEMBER))
        return (Type){code, NONE};
    ARRAY_PUSH(&reader->remembered, (Value){0});
    return (Type){code & ~REMEMBER, (uint32_t)reader->remembered.count - 1};
}

/* Digits of 15 bits, least first. A negative count is a negative number. */
static double take_long(Reader *reader)
{
    enum { DIGIT_BITS = 15, MOST_DIGITS = 5 };
    const uint64_t count = take_little_endian(reader, 4);
    expect(reader, count <= MOST_DIGITS, "a count");
    double value = 0;
    for (uint64_t i = 0; i < count && is_ok(reader); i++)
        value += ldexp((double)take_little_endian(reader, 2), (int)i * DIGIT_BITS);
    return value;
}

static double take_number(Reader *reader, int code)
{
    double value = 0;
    if (code == 'i') {
        value = (int32_t)take_little_endian(reader, 4);
    } else if (code == 'I') {
        value = (double)(int64_t)take_little_endian(reader, 8);
    } else if (code == 'l') {
        value = take_long(reader);
    } else if (code == 'g') {
        const uint64_t bits = take_little_endian(reader, 8);
        memcpy(&value, &bits, sizeof value);
    } else {
        expect(reader,
               code == 'f' &&
                   number_parse(take_bytes(reader, take_little_endian(reader, 1)), &value),
               "a number or a string");
    }
    return value;
}

static StringId take_string(Reader *reader, int code)
{
    const uint64_t number = take_little_endian(reader, code == 'z' || code == 'Z' ? 1 : 4);
    if (code == 'R') {
        expect(reader, number < reader->interned.count, "a reference to an earlier string");
        return is_ok(reader) ? reader->interned.at[number] : EMPTY_STRING;
    }
    const StringId string = import_string(reader->import, take_bytes(reader, number));
    if (code == 't')
        ARRAY_PUSH(&reader->interned, string);
    return string;
}

static Value remember(Reader *reader, Type type, Value value)
{
    if (type.slot != NONE)
        reader->remembered.at[type.slot] = value;
    return value;
}

/* A scalar, or a reference to any earlier value. */
static Value take_simple(Reader *reader, Type type)
{
    if (type.code == 'r') {
        const uint64_t slot = take_little_endian(reader, 4);
        expect(reader, slot < reader->remembered.count, "a reference to an earlier value");
        return is_ok(reader) ? reader->remembered.at[slot] : (Value){0};
    }
    Scalar scalar = {.string = NONE};
    if (type.code == 'R' || is_string_code(type.code))
        scalar.string = take_string(reader, type.code);
    else
        scalar.number = take_number(reader, type.code);
    return remember(reader, type, (Value){1, {scalar}});
}

/* 0 when the value is no tuple. */
static uint64_t take_tuple_size(Reader *reader, Type type)
{
    return type.code == ')' || type.code == '('
               ? take_little_endian(reader, type.code == ')' ? 1 : 4)
               : 0;
}

static Value take_scalars(Reader *reader, uint64_t count)
{
    Value tuple = {0};
    expect(reader, count <= COUNT_OF(tuple.at), "a shorter tuple");
    while (tuple.count < count && is_ok(reader)) {
        const Value item = take_simple(reader, take_type(reader));
        expect(reader, item.count == 1, "a number or a string");
        tuple.at[tuple.count++] = item.at[0];
    }
    return tuple;
}

static Value take_value(Reader *reader, Type type)
{
    const uint64_t size = take_tuple_size(reader, type);
    return size ? remember(reader, type, take_scalars(reader, size)) : take_simple(reader, type);
}

/* False at the end of the dictionary. */
static bool take_key(Reader *reader, Value *key)
{
    const Type type = take_type(reader);
    if (type.code == '0')
        return false;
    *key = take_value(reader, type);
    expect(reader, key->count == KEY_SIZE && key->at[0].string != NONE && key->at[2].string != NONE,
           "a file, a line and a name");
    return is_ok(reader);
}

/* Methods have no class here, so only their lines tell those of one name and file apart. */
static FunctionId function_of_key(Reader *reader, const Value *key)
{
    Symbols *symbols = reader->import->profile->symbols;
    Function function = {.name = key->at[2].string,
                         .file = key->at[0].string,
                         .line = number_to_uint32(key->at[1].number)};
    if (text_is(symbols_text(symbols, function.file), "~"))
        function.file = EMPTY_STRING;
    const Text name = symbols_text(symbols, function.name);
    function.is_placed = function.anonymous =
        function.line && text_starts(name, "<") && !text_is(name, "<module>");
    FunctionId *first = intmap_slot(&reader->first_of_name, pair_key(function.name, function.file));
    if (*first == NONE)
        return *first = import_function(reader->import, function);
    if (function_line(symbols, *first) == function.line)
        return *first;
    /* Which of them comes first varies from run to run, so that one goes by its line too. */
    Function namesake = symbols->functions.at[*first];
    namesake.is_placed = function.is_placed = true;
    symbols_refine(symbols, *first, namesake);
    return import_function(reader->import, function);
}

/* The pure Python profiler subtracts its own overhead, which can leave a little less than 0. */
static double nanoseconds(Scalar seconds)
{
    return seconds.number < 0 && seconds.number > -1
               ? 0
               : round(seconds.number * NANOSECONDS_PER_SECOND);
}

/* The `profile` module only counts a caller's calls, so each is taken to be an average one. */
static double time_under_caller(const Value *entry, const Value *caller)
{
    if (caller->count == CALLER_SIZE)
        return nanoseconds(caller->at[TOTAL]);
    const double share = fmin(caller->at[0].number / fmax(entry->at[0].number, 1), 1);
    return round(nanoseconds(entry->at[TOTAL]) * share);
}

static void read_callers(Reader *reader, FunctionId callee, const Value *entry)
{
    Graph *graph = &reader->graph;
    expect(reader, take_type(reader).code == '{', "a dictionary of callers");
    for (Value key; take_key(reader, &key);) {
        const Value figures = take_value(reader, take_type(reader));
        expect(reader, figures.count == 1 || figures.count == CALLER_SIZE, "a caller's figures");
        if (!is_ok(reader))
            return;
        const EdgeId edge = graph_edge(graph, function_of_key(reader, &key), callee);
        graph_add_to_edge(graph, edge, graph_calls(graph), figures.at[0].number);
        graph_add_to_edge(graph, edge, reader->time, time_under_caller(entry, &figures));
    }
}

static void read_entry(Reader *reader, const Value *key)
{
    Graph *graph = &reader->graph;
    expect(reader, take_tuple_size(reader, take_type(reader)) == ENTRY_SIZE, "a tuple of five");
    const Value figures = take_scalars(reader, ENTRY_SIZE - 1);
    if (!is_ok(reader))
        return;
    const FunctionId function = function_of_key(reader, key);
    graph_add_self(graph, function, graph_calls(graph), figures.at[1].number);
    graph_add_self(graph, function, reader->time, nanoseconds(figures.at[SELF]));
    graph_add_total(graph, function, reader->time, nanoseconds(figures.at[TOTAL]));
    read_callers(reader, function, &figures);
}

static void read_pstats(Import *import)
{
    Reader reader = {.import = import,
                     .graph = graph_start(import),
                     .time = import_metric(import, text_of("time"), UNIT_NANOSECONDS)};
    expect(&reader, take_type(&reader).code == '{', "a dictionary");
    for (Value key; take_key(&reader, &key);)
        read_entry(&reader, &key);
    if (reader.ran_out)
        import_incomplete(import, "it ends inside its dictionary");
    ARRAY_FREE(&reader.remembered);
    ARRAY_FREE(&reader.interned);
    intmap_free(&reader.first_of_name);
    graph_finish(&reader.graph);
}

const Format pstats_format = {
    .id = "pstats",
    .description = "Python's cProfile and profile, saved with -o or dump_stats()",
    .probe_binary = probe,
    .read = read_pstats,
};
