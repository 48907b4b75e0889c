/* GHC's JSON profile (+RTS -pj): a table of cost centres, and a tree of their ids with self costs.
 * Nodes stream into the profile. They wait only where a tool has reordered the keys, so that an id
 * follows its node's children, or the tick interval follows the tree. */
#include "parsers/core/format.h"

#include "base/idmap.h"
#include "base/number.h"
#include "parsers/core/relay.h"
#include "parsers/formats/ghc/cost_centre.h"
#include "parsers/input/bounds.h"

#include <limits.h>
#include <math.h>

#define RTS_ARGUMENTS_LINE "\n\"rts_arguments\": ["

/* Also the metrics, which are made in this order. Until then, time is in ticks. */
enum { TIME, ALLOC, ENTRIES, COSTS };

typedef struct {
    uint32_t parent; /* An earlier node, or NONE. */
    uint32_t id;     /* Its cost centre, or NONE. */
    StackId stack;   /* NONE until it is placed. */
    double costs[COSTS];
} Node;

/* A node's keys may stand both before its children and after them. This is what one such stretch of
 * keys says. */
typedef struct {
    double costs[COSTS];
    uint32_t id;
    bool opens, closes;
} Stretch;

typedef struct {
    _Alignas(CACHE_LINE) size_t depth;
    bool is_at_start;
} Walk;

typedef struct {
    Import *import;
    IdMap functions;   /* By the id of a cost centre. */
    ARRAY(Node) nodes; /* Those that are open or waiting. */
    double tick;       /* What one adds to `time`; 0 until the metrics are made. */
    double tick_interval, total_ticks, total_alloc; /* NAN until they are read. */
} Reader;

ALWAYS_INLINE uint32_t read_id(Cursor *json)
{
    return number_to_uint32(cursor_number(json));
}

/* The bytes from the start of the next value. */
static Text peek_value(Cursor *json, size_t length)
{
    cursor_kind(json); /* Passes over white space. */
    return text_first(input_peek(json->input, length), length);
}

/* Older GHCs leave the backslashes of a Windows path unescaped. A path holds no control
 * characters, so `\t` in `app\test.hs` is no escape either. */
static Text read_span(Cursor *json)
{
    Text rest = peek_value(json, PATH_MAX);
    if (text_skip(&rest, "\"") && text_find_char(rest, '"')) {
        const Text raw = text_take_until(&rest, '"');
        const char *slash = text_find_char(raw, '\\');
        if (slash && !strchr("\\/\"", slash[1]) && !(slash[1] == 'u' && is_digit(slash[2]))) {
            json->input->at = text_end(raw) + 1;
            return raw;
        }
    }
    return cursor_string(json);
}

/* Older GHCs do not escape arguments at all, so in GHC's own layout an array of them reaches up to
 * the line of the next key. Returns its text. */
static Text take_arguments(Cursor *json, const char *next_line)
{
    enum { LONGEST = 256 * 1024 };
    const Text window = peek_value(json, LONGEST);
    const char *next = text_find(window, next_line);
    Text array = text_trim_end(text_between(window.at, next ? next : window.at));
    if (!text_starts(array, "[") || !text_skip_suffix(&array, ",") || !text_ends(array, "]"))
        return cursor_raw(json);
    json->input->at = text_end(array);
    return array;
}

/* Arguments that are not valid JSON are shown as they stand in the file. */
static void read_command(Import *import)
{
    const Text array = take_arguments(&import->json, RTS_ARGUMENTS_LINE);
    json_t *arguments = json_loadb(array.at, array.length, 0, NULL);
    Buffer command = {0};
    for (size_t i = 0; i < json_array_size(arguments); i++)
        buffer_format(&command, "%s%.*s", i ? " " : "",
                      TEXT_ARGS(json_text(json_array_get(arguments, i))));
    import->recording.command =
        import_string(import, text_first(arguments ? buffer_text(&command) : array, NAME_LIMIT));
    ARRAY_FREE(&command);
    json_decref(arguments);
}

static void read_cost_centres(Reader *reader)
{
    Cursor *json = &reader->import->json;
    Buffer label = {0};
    Buffer module = {0};
    Buffer span = {0};
    CURSOR_EACH_ITEM (json) {
        uint32_t id = NONE;
        label.count = module.count = span.count = 0;
        CURSOR_EACH_KEY (json, key) {
            if (text_is(key, "id"))
                id = read_id(json);
            else if (text_is(key, "label"))
                buffer_set(&label, cursor_string(json));
            else if (text_is(key, "module"))
                buffer_set(&module, cursor_string(json));
            else if (text_is(key, "src_loc"))
                buffer_set(&span, read_span(json));
            else
                cursor_skip(json);
        }
        if (cursor_ok(json) && id != NONE)
            *idmap_slot(&reader->functions, id) = cost_centre_function(
                reader->import, buffer_text(&label), buffer_text(&module), buffer_text(&span));
    }
    ARRAY_FREE(&label);
    ARRAY_FREE(&module);
    ARRAY_FREE(&span);
}

ALWAYS_INLINE double read_weight(Cursor *json)
{
    int64_t whole;
    if (cursor_take_digits(json, &whole))
        return (double)whole;
    const double weight = cursor_number(json);
    return check_weight(json->input, weight) ? weight : 0;
}

/* Steps into the next node of an array of children that is open. */
ALWAYS_INLINE bool enter_next_child(Cursor *json)
{
    while (cursor_item(json)) {
        if (cursor_object(json))
            return true;
    }
    return false;
}

/* Reads a node's keys up to its first child or its end. */
ALWAYS_INLINE void read_stretch(Cursor *json, Stretch *stretch)
{
    for (Member member = {0}; stretch->closes && cursor_member(json, &member);) {
        if (cursor_claim(json, &member, "id"))
            stretch->id = read_id(json);
        if (cursor_claim(json, &member, "entries"))
            stretch->costs[ENTRIES] = read_weight(json);
        if (cursor_claim(json, &member, "alloc"))
            stretch->costs[ALLOC] = read_weight(json);
        if (cursor_claim(json, &member, "ticks"))
            stretch->costs[TIME] = read_weight(json);
        if (cursor_claim(json, &member, "children"))
            stretch->closes = !(cursor_array(json) && enter_next_child(json));
    }
}

static void read_stretches(void *state, Cursor *json, Buffer *records, size_t enough)
{
    Walk walk = *(Walk *)state;
    while (walk.depth && records->count < enough) {
        Stretch *stretch = RECORD_ADD(records, Stretch);
        *stretch = (Stretch){.id = NONE, .opens = walk.is_at_start, .closes = true};
        read_stretch(json, stretch);
        walk.depth -= stretch->closes;
        walk.is_at_start = !stretch->closes || (walk.depth && enter_next_child(json));
        walk.depth += walk.is_at_start;
    }
    *(Walk *)state = walk;
}

static void make_metrics(Reader *reader)
{
    Import *import = reader->import;
    const bool has_interval = reader->tick_interval > 0;
    reader->tick = has_interval ? reader->tick_interval * NANOSECONDS_PER_MICROSECOND : 1;
    import->recording.interval = has_interval ? reader->tick : 0;
    import_metric(import, text_of(has_interval ? "time" : "ticks"),
                  has_interval ? UNIT_NANOSECONDS : UNIT_COUNT);
    import_metric(import, text_of("alloc"), UNIT_BYTES);
    import_metric_of_kind(import, text_of("entries"), UNIT_COUNT, METRIC_OWN_COUNT);
}

/* False while the node, or one above it, cannot be named. */
static inline bool place_node(Reader *reader, Node *node)
{
    if (node->stack == NONE) {
        const StackId parent = node->parent == NONE ? ROOT : reader->nodes.at[node->parent].stack;
        const FunctionId function = idmap_get(&reader->functions, node->id);
        if (function != NONE && parent != NONE)
            node->stack = import_call(reader->import, parent, function);
    }
    return node->stack != NONE;
}

static inline void add_costs(Reader *reader, Node *node)
{
    node->costs[TIME] *= reader->tick;
    for (size_t cost = 0; cost < COSTS; cost++)
        import_check_weight(reader->import, node->costs[cost]);
    import_add_all(reader->import, node->stack, node->costs);
}

/* Returns the node that is open after it. */
static uint32_t add_stretch(Reader *reader, uint32_t current, const Stretch *stretch)
{
    if (stretch->opens) {
        ARRAY_PUSH(&reader->nodes, (Node){.parent = current, .id = NONE, .stack = NONE});
        current = (uint32_t)reader->nodes.count - 1;
        if (current > STACK_LIMIT)
            input_fail(reader->import->input, "more nodes than the limit of %u", STACK_LIMIT);
    }
    Node *node = &reader->nodes.at[current];
    node->id = stretch->id != NONE ? stretch->id : node->id;
    node->costs[TIME] += stretch->costs[TIME];
    node->costs[ALLOC] += stretch->costs[ALLOC];
    node->costs[ENTRIES] += stretch->costs[ENTRIES];
    const bool is_placed = place_node(reader, node);
    if (!stretch->closes)
        return current;
    if (is_placed && reader->tick > 0 && node == &ARRAY_LAST(&reader->nodes))
        add_costs(reader, &ARRAY_POP(&reader->nodes));
    return node->parent;
}

static void read_tree(Reader *reader)
{
    Import *import = reader->import;
    if (reader->tick_interval > 0)
        make_metrics(reader);
    Walk walk = {.depth = cursor_object(&import->json), .is_at_start = true};
    Relay *relay = relay_start(import, read_stretches, &walk);
    uint32_t current = NONE;
    for (Text records; relay_next(relay, &records);) {
        while (records.length)
            current = add_stretch(reader, current, RECORD_TAKE(&records, Stretch));
    }
    relay_stop(relay);
}

static void finish_tree(Reader *reader)
{
    Import *import = reader->import;
    if (reader->tick == 0)
        make_metrics(reader);
    ARRAY_EACH (node, &reader->nodes) {
        if (place_node(reader, node))
            add_costs(reader, node);
        else if (cursor_ok(&import->json) && node->id == NONE)
            input_refuse(import->input, "a node of the tree has no id");
        else if (cursor_ok(&import->json))
            input_refuse(import->input, "the cost centre %u is not in \"cost_centres\"", node->id);
    }
    if (cursor_ok(&import->json) && !isnan(reader->total_ticks))
        import_check_total(import, TIME, reader->total_ticks * reader->tick, 0);
    if (cursor_ok(&import->json) && !isnan(reader->total_alloc))
        import_check_total(import, ALLOC, reader->total_alloc, 0);
}

static void read_ghc_json(Import *import)
{
    Cursor *json = &import->json;
    Reader reader = {import, IDMAP_START, .tick_interval = NAN, .total_ticks = NAN,
                     .total_alloc = NAN};
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "program"))
            import_title(import, cursor_string(json));
        else if (text_is(key, "arguments"))
            read_command(import);
        else if (text_is(key, "rts_arguments"))
            take_arguments(json, "\n\"end_time\": ");
        else if (text_is(key, "end_time"))
            import_date(import, cursor_string(json), GHC_DATE_FORMAT);
        else if (text_is(key, "total_time"))
            import->recording.duration = read_weight(json) * NANOSECONDS_PER_SECOND;
        else if (text_is(key, "tick_interval"))
            reader.tick_interval = read_weight(json);
        else if (text_is(key, "total_ticks"))
            reader.total_ticks = cursor_number(json);
        else if (text_is(key, "total_alloc"))
            reader.total_alloc = cursor_number(json);
        else if (text_is(key, "cost_centres"))
            read_cost_centres(&reader);
        else if (text_is(key, "profile"))
            read_tree(&reader);
        else
            cursor_skip(json);
    }
    finish_tree(&reader);
    idmap_free(&reader.functions);
    ARRAY_FREE(&reader.nodes);
}

/* For a file whose arguments make it invalid JSON before any mark is reached. */
static bool probe(const Head *head)
{
    return text_find(head->text, RTS_ARGUMENTS_LINE) && text_find(head->text, "\n\"program\": ");
}

static void read_from_first_brace(Import *import)
{
    for (Text line; !text_starts(input_peek(import->input, 1), "{");) {
        if (!input_line(import->input, &line))
            return;
    }
    read_ghc_json(import);
}

const Format ghc_json_format = {
    .id = "ghc-json",
    .description = "GHC's time and allocation profile as JSON (+RTS -pj)",
    .json_marks = {"cost_centres", "profile.entries", "profile.alloc"},
    .probe_text = probe,
    .read = read_from_first_brace,
    .read_json = read_ghc_json,
};
