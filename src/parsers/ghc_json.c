/* GHC's JSON profile (+RTS -pj): a table of cost centres, and a tree of their ids with self costs.
 * The tree is gathered first, since a tool that sorts keys puts a node's id after its children and
 * the tick interval after the tree. */
#include "parsers/core/format.h"

#include "base/intmap.h"
#include "base/number.h"
#include "parsers/core/bounds.h"
#include "parsers/core/cost_centre.h"

#include <math.h>

typedef struct {
    uint32_t parent; /* An earlier node, or NONE. */
    uint32_t id;     /* Its cost centre, or NONE; once the node is imported, its stack. */
    double ticks, alloc, entries;
} Node;

typedef struct {
    Import *import;
    IntMap functions; /* By the id of a cost centre. */
    ARRAY(Node) nodes;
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
    ARRAY_PUSH(&reader->nodes, (Node){.parent = parent, .id = NONE});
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

static void read_tree(Reader *reader)
{
    Import *import = reader->import;
    Cursor *json = &import->json;
    uint32_t current = enter_node(reader, NONE);
    for (Text key; current != NONE;) {
        Node *node = &reader->nodes.at[current];
        if (!cursor_key(json, &key))
            current = node->parent == NONE ? NONE : enter_next_child(reader, node->parent);
        else if (text_is(key, "id"))
            node->id = read_id(json);
        else if (text_is(key, "entries"))
            node->entries = read_weight(import);
        else if (text_is(key, "alloc"))
            node->alloc = read_weight(import);
        else if (text_is(key, "ticks"))
            node->ticks = read_weight(import);
        else if (!text_is(key, "children"))
            cursor_skip(json);
        else if (cursor_array(json))
            current = enter_next_child(reader, current);
    }
}

/* NONE when the file ended before the node, or one above it, could be named. */
static StackId place_node(Reader *reader, const Node *node)
{
    Import *import = reader->import;
    const StackId parent = node->parent == NONE ? ROOT : reader->nodes.at[node->parent].id;
    const FunctionId function = intmap_get(&reader->functions, node->id);
    if (function != NONE && parent != NONE)
        return import_call(import, parent, function);
    if (!import->json.ran_out && node->id == NONE)
        input_refuse(import->input, "a node of the tree has no id");
    else if (!import->json.ran_out)
        input_refuse(import->input, "the cost centre %u is not in \"cost_centres\"", node->id);
    return NONE;
}

static void import_tree(Reader *reader)
{
    Import *import = reader->import;
    const bool has_interval = reader->tick_interval > 0;
    const double tick = has_interval ? reader->tick_interval * NANOSECONDS_PER_MICROSECOND : 1;
    const MetricId time = has_interval ? import_metric(import, text_of("time"), UNIT_NANOSECONDS)
                                       : import_metric(import, text_of("ticks"), UNIT_COUNT);
    const MetricId alloc = import_metric(import, text_of("alloc"), UNIT_BYTES);
    const MetricId entries = import_own_count(import, "entries");
    ARRAY_EACH (node, &reader->nodes) {
        if (input_failed(import->input))
            return;
        const StackId stack = node->id = place_node(reader, node);
        if (stack == NONE)
            continue;
        import_add(import, stack, entries, node->entries);
        if (node->alloc > 0)
            import_add(import, stack, alloc, node->alloc);
        if (node->ticks > 0)
            import_add(import, stack, time, node->ticks * tick);
    }
    if (cursor_ok(&import->json) && !isnan(reader->total_ticks))
        import_check_total(import, time, reader->total_ticks * tick, 0);
    if (cursor_ok(&import->json) && !isnan(reader->total_alloc))
        import_check_total(import, alloc, reader->total_alloc, 0);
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
    import_tree(&reader);
    intmap_free(&reader.functions);
    ARRAY_FREE(&reader.nodes);
}

const Format ghc_json_format = {
    .id = "ghc-json",
    .description = "GHC's time and allocation profile as JSON (+RTS -pj)",
    .json_marks = {"cost_centres", "profile.entries", "profile.alloc"},
    .read_json = read_ghc_json,
};
