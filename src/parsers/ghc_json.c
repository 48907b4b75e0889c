/* GHC's JSON profile (+RTS -pj): a table of cost centres, and a tree of their ids with self costs.
 * Nodes stream into the profile. They wait only where a tool has reordered the keys, so that an id
 * follows its node's children, or the tick interval follows the tree. */
#include "parsers/core/format.h"

#include "base/intmap.h"
#include "base/number.h"
#include "parsers/core/relay.h"
#include "parsers/ghc/cost_centre.h"
#include "parsers/input/bounds.h"

#include <math.h>

typedef struct {
    uint32_t parent; /* An earlier node, or NONE. */
    uint32_t id;     /* Its cost centre, or NONE. */
    StackId stack;   /* NONE until it is placed. */
    double ticks, alloc, entries;
} Node;

/* What one run of a node's keys says: they may stand before its children, and after them. */
typedef struct {
    double ticks, alloc, entries;
    uint32_t id;
    bool opens, closes;
} Stretch;

typedef struct {
    _Alignas(CACHE_LINE) size_t depth;
    bool is_at_start;
} Walk;

typedef struct {
    Import *import;
    IntMap functions;  /* By the id of a cost centre. */
    ARRAY(Node) nodes; /* Those that are open or waiting. */
    MetricId time, alloc, entries;
    double tick; /* What one adds to `time`; 0 until the metrics are made. */
    double tick_interval, total_ticks, total_alloc; /* NAN until they are read. */
} Reader;

static uint32_t read_id(Cursor *json)
{
    return number_to_uint32(cursor_number(json));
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
                buffer_set(&span, cursor_string(json));
            else
                cursor_skip(json);
        }
        if (cursor_ok(json) && id != NONE)
            *intmap_slot(&reader->functions, id) = cost_centre_function(
                reader->import, buffer_text(&label), buffer_text(&module), buffer_text(&span));
    }
    ARRAY_FREE(&label);
    ARRAY_FREE(&module);
    ARRAY_FREE(&span);
}

static inline double read_weight(Cursor *json)
{
    const double weight = cursor_number(json);
    return (weight >= 0 && weight <= WEIGHT_LIMIT) || check_weight(json->input, weight) ? weight
                                                                                        : 0;
}

/* Steps into the next node of an array of children that is open. */
static bool enter_next_child(Cursor *json)
{
    while (cursor_item(json)) {
        if (cursor_object(json))
            return true;
    }
    return false;
}

/* Reads a node's keys up to its first child or its end. */
static bool read_stretch(void *state, Cursor *json, Buffer *records)
{
    Walk *walk = state;
    if (!walk->depth)
        return false;
    Stretch stretch = {.id = NONE, .opens = walk->is_at_start, .closes = true};
    for (Text key; stretch.closes && cursor_key(json, &key);) {
        if (text_is(key, "id"))
            stretch.id = read_id(json);
        else if (text_is(key, "entries"))
            stretch.entries = read_weight(json);
        else if (text_is(key, "alloc"))
            stretch.alloc = read_weight(json);
        else if (text_is(key, "ticks"))
            stretch.ticks = read_weight(json);
        else if (text_is(key, "children"))
            stretch.closes = !(cursor_array(json) && enter_next_child(json));
        else
            cursor_skip(json);
    }
    walk->depth -= stretch.closes;
    walk->is_at_start = !stretch.closes || (walk->depth && enter_next_child(json));
    walk->depth += walk->is_at_start;
    BUFFER_APPEND_VALUE(records, stretch);
    return true;
}

static void make_metrics(Reader *reader)
{
    Import *import = reader->import;
    const bool has_interval = reader->tick_interval > 0;
    reader->tick = has_interval ? reader->tick_interval * NANOSECONDS_PER_MICROSECOND : 1;
    reader->time = has_interval ? import_metric(import, text_of("time"), UNIT_NANOSECONDS)
                                : import_metric(import, text_of("ticks"), UNIT_COUNT);
    reader->alloc = import_metric(import, text_of("alloc"), UNIT_BYTES);
    reader->entries = import_metric(import, text_of("entries"), UNIT_COUNT);
}

/* False while the node, or one above it, cannot be named. */
static inline bool place_node(Reader *reader, Node *node)
{
    if (node->stack == NONE) {
        const StackId parent = node->parent == NONE ? ROOT : reader->nodes.at[node->parent].stack;
        const FunctionId function = intmap_get(&reader->functions, node->id);
        if (function != NONE && parent != NONE)
            node->stack = import_call(reader->import, parent, function);
    }
    return node->stack != NONE;
}

static void add_costs(Reader *reader, const Node *node)
{
    import_add(reader->import, node->stack, reader->entries, node->entries);
    if (node->alloc > 0)
        import_add(reader->import, node->stack, reader->alloc, node->alloc);
    if (node->ticks > 0)
        import_add(reader->import, node->stack, reader->time, node->ticks * reader->tick);
}

/* Returns the node that is open after it. */
static uint32_t add_stretch(Reader *reader, uint32_t current, Stretch stretch)
{
    if (stretch.opens) {
        ARRAY_PUSH(&reader->nodes, (Node){.parent = current, .id = NONE, .stack = NONE});
        current = (uint32_t)reader->nodes.count - 1;
        if (current > STACK_LIMIT)
            input_fail(reader->import->input, "more nodes than the limit of %u", STACK_LIMIT);
    }
    Node *node = &reader->nodes.at[current];
    node->id = stretch.id != NONE ? stretch.id : node->id;
    node->ticks += stretch.ticks;
    node->alloc += stretch.alloc;
    node->entries += stretch.entries;
    const bool is_placed = place_node(reader, node);
    if (!stretch.closes)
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
    Relay *relay = relay_start(import, read_stretch, &walk);
    uint32_t current = NONE;
    for (Text record; relay_next(relay, &record);) {
        Stretch stretch;
        memcpy(&stretch, record.at, sizeof stretch);
        current = add_stretch(reader, current, stretch);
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
        import_check_total(import, reader->time, reader->total_ticks * reader->tick, 0);
    if (cursor_ok(&import->json) && !isnan(reader->total_alloc))
        import_check_total(import, reader->alloc, reader->total_alloc, 0);
}

static void read_ghc_json(Import *import)
{
    Cursor *json = &import->json;
    Reader reader = {import, .tick_interval = NAN, .total_ticks = NAN, .total_alloc = NAN};
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "program"))
            import_title(import, cursor_string(json));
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
    intmap_free(&reader.functions);
    ARRAY_FREE(&reader.nodes);
}

const Format ghc_json_format = {
    .id = "ghc-json",
    .description = "GHC's time and allocation profile as JSON (+RTS -pj)",
    .json_marks = {"cost_centres", "profile.entries", "profile.alloc"},
    .read_json = read_ghc_json,
};
