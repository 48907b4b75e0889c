/* GHC's JSON profile (+RTS -pj): a table of cost centres, and a tree of their ids with self costs.
 * Nodes stream into the profile. They wait only where a tool has reordered the keys, so that an id
 * follows its node's children, or the tick interval follows the tree. */
#include "parsers/core/format.h"

#include "base/intmap.h"
#include "base/number.h"
#include "parsers/ghc/cost_centre.h"
#include "parsers/input/bounds.h"

#include <math.h>

typedef struct {
    uint32_t parent; /* An earlier node, or NONE. */
    uint32_t id;     /* Its cost centre, or NONE. */
    StackId stack;   /* NONE until it is placed. */
    double ticks, alloc, entries;
} Node;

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

/* Steps into a node's object. Returns the node, or `parent` if there is none. */
static uint32_t enter_node(Reader *reader, uint32_t parent)
{
    if (reader->nodes.count > STACK_LIMIT)
        input_fail(reader->import->input, "more nodes than the limit of %u", STACK_LIMIT);
    if (!cursor_object(&reader->import->json))
        return parent;
    ARRAY_PUSH(&reader->nodes, (Node){.parent = parent, .id = NONE, .stack = NONE});
    return (uint32_t)reader->nodes.count - 1;
}

/* Returns the next child of a node whose array of children is open, or the node after the last. */
static uint32_t enter_next_child(Reader *reader, uint32_t node)
{
    uint32_t child = node;
    while (child == node && cursor_item(&reader->import->json))
        child = enter_node(reader, node);
    return child;
}

static double read_weight(Import *import)
{
    const double weight = cursor_number(&import->json);
    return weight >= 0 || import_check_weight(import, weight) ? weight : 0;
}

static void make_metrics(Reader *reader)
{
    Import *import = reader->import;
    const bool has_interval = reader->tick_interval > 0;
    reader->tick = has_interval ? reader->tick_interval * NANOSECONDS_PER_MICROSECOND : 1;
    reader->time = has_interval ? import_metric(import, text_of("time"), UNIT_NANOSECONDS)
                                : import_metric(import, text_of("ticks"), UNIT_COUNT);
    reader->alloc = import_metric(import, text_of("alloc"), UNIT_BYTES);
    reader->entries = import_own_count(import, "entries");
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

/* Returns the node to go on with. */
static uint32_t leave_node(Reader *reader, Node *node)
{
    const uint32_t parent = node->parent;
    if (reader->tick > 0 && node == &ARRAY_LAST(&reader->nodes) && place_node(reader, node))
        add_costs(reader, &ARRAY_POP(&reader->nodes));
    return parent == NONE ? NONE : enter_next_child(reader, parent);
}

static uint32_t enter_children(Reader *reader, uint32_t node)
{
    place_node(reader, &reader->nodes.at[node]);
    return cursor_array(&reader->import->json) ? enter_next_child(reader, node) : node;
}

static void read_tree(Reader *reader)
{
    Import *import = reader->import;
    Cursor *json = &import->json;
    if (reader->tick_interval > 0)
        make_metrics(reader);
    uint32_t current = enter_node(reader, NONE);
    for (Text key; current != NONE;) {
        Node *node = &reader->nodes.at[current];
        if (!cursor_key(json, &key))
            current = leave_node(reader, node);
        else if (text_is(key, "id"))
            node->id = read_id(json);
        else if (text_is(key, "entries"))
            node->entries = read_weight(import);
        else if (text_is(key, "alloc"))
            node->alloc = read_weight(import);
        else if (text_is(key, "ticks"))
            node->ticks = read_weight(import);
        else if (text_is(key, "children"))
            current = enter_children(reader, current);
        else
            cursor_skip(json);
    }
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
            reader.tick_interval = read_weight(import);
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
