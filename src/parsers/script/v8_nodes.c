#include "parsers/script/v8_nodes.h"

#define NO_ID INT64_MIN

typedef struct V8OpenNode {
    uint32_t row;
    Function function;
    bool is_named, is_built_in, in_children;
} OpenNode;

static void open_node(V8Nodes *nodes, uint32_t parent)
{
    ARRAY_PUSH(&nodes->open, (OpenNode){.row = links_add(&nodes->links, parent, NONE)});
    ARRAY_PUSH(&nodes->self, 0);
    ARRAY_PUSH(&nodes->ids, NO_ID);
}

static FunctionId find_function(Import *import, Function function)
{
    const bool is_root = function.file == EMPTY_STRING &&
                         text_is(symbols_text(import->profile->symbols, function.name), "(root)");
    return is_root ? NO_FRAME : import_recurring_function(import, function);
}

static void close_node(Import *import, V8Nodes *nodes)
{
    OpenNode node = ARRAY_POP(&nodes->open);
    /* A script may lack a URL too, so only a module tells Array's `join` from its namesake. States
     * such as "(idle)" are no functions. */
    if (node.is_built_in && node.function.file == EMPTY_STRING &&
        !text_starts(symbols_text(import->profile->symbols, node.function.name), "("))
        node.function.module = import_string(import, text_of("[native]"));
    if (node.is_named || cursor_ok(&import->json))
        nodes->links.rows.at[node.row].function = find_function(import, node.function);
}

/* A callFrame counts lines from 0. The old layout has these keys in the node, and counts from 1. */
static inline void read_frame_key(Import *import, V8Nodes *nodes, Text key, int first_line)
{
    Cursor *json = &import->json;
    OpenNode *node = &ARRAY_LAST(&nodes->open);
    if (text_is(key, "functionName")) {
        node->function.name = import_string(import, cursor_string(json));
        node->is_named = cursor_ok(json);
    } else if (text_is(key, "url")) {
        script_place(import, &nodes->scripts, cursor_string(json), &node->function);
    } else if (text_is(key, "scriptId")) {
        node->is_built_in = text_is(cursor_label(json), "0");
    } else if (text_is(key, "lineNumber")) {
        node->function.line = number_to_uint32(cursor_number(json) + 1 - first_line);
    } else {
        cursor_skip(json);
    }
}

static void read_line_ticks(Cursor *json, V8Nodes *nodes, uint32_t row)
{
    CURSOR_EACH_ITEM (json) {
        V8LineTicks entry = {.row = row};
        CURSOR_EACH_KEY (json, key) {
            if (text_is(key, "line"))
                entry.line = number_to_uint32(cursor_number(json));
            else if (text_is(key, "ticks"))
                entry.ticks = cursor_number(json);
            else
                cursor_skip(json);
        }
        ARRAY_PUSH(&nodes->lines, entry);
    }
}

static void read_relative(Cursor *json, V8Nodes *nodes, uint32_t row, bool is_parent)
{
    const int64_t id = cursor_integer(json);
    if (cursor_ok(json))
        ARRAY_PUSH(&nodes->relatives, (V8Relative){id, row, is_parent});
}

static void read_node_key(Import *import, V8Nodes *nodes, Text key)
{
    Cursor *json = &import->json;
    OpenNode *node = &ARRAY_LAST(&nodes->open);
    if (text_is(key, "id")) {
        const int64_t id = cursor_integer(json);
        nodes->ids.at[node->row] = cursor_ok(json) ? id : NO_ID;
    } else if (text_is(key, "callFrame")) {
        CURSOR_EACH_KEY (json, frame_key)
            read_frame_key(import, nodes, frame_key, 0);
    } else if (text_is(key, "hitCount") || text_is(key, "selfSize")) {
        nodes->self.at[node->row] = cursor_number(json);
    } else if (text_is(key, "children")) {
        node->in_children = cursor_array(json);
    } else if (text_is(key, "parent") && cursor_kind(json) != CURSOR_NULL) {
        read_relative(json, nodes, node->row, true);
    } else if (text_is(key, "positionTicks")) {
        read_line_ticks(json, nodes, node->row);
    } else {
        read_frame_key(import, nodes, key, 1);
    }
}

void v8_nodes_read(Import *import, V8Nodes *nodes)
{
    Cursor *json = &import->json;
    if (cursor_object(json))
        open_node(nodes, NONE);
    while (nodes->open.count) {
        OpenNode *node = &ARRAY_LAST(&nodes->open);
        Text key;
        if (!node->in_children) {
            if (cursor_key(json, &key))
                read_node_key(import, nodes, key);
            else
                close_node(import, nodes);
        } else if (!cursor_item(json)) {
            node->in_children = false;
        } else if (cursor_kind(json) == CURSOR_NUMBER) {
            read_relative(json, nodes, node->row, false);
        } else if (cursor_object(json)) {
            /* The outermost node is no frame. */
            import_check_depth(import, nodes->open.count);
            open_node(nodes, node->row);
        }
    }
}

uint32_t v8_nodes_find(const V8Nodes *nodes, int64_t id)
{
    return (uint64_t)id < nodes->row_of_small_id.count
               ? nodes->row_of_small_id.at[id]
               : intmap_get(&nodes->row_of_large_id, (uint64_t)id);
}

/* V8 numbers its nodes from 1, so an array mostly does. Of two with one id, the first counts. */
static void index_ids(V8Nodes *nodes)
{
    const size_t small = nodes->ids.count * 2;
    ARRAY_EXTEND(&nodes->row_of_small_id, small, ARRAY_FILL_NONE);
    for (uint32_t row = (uint32_t)nodes->ids.count; row--;) {
        const int64_t id = nodes->ids.at[row];
        if ((uint64_t)id < small)
            nodes->row_of_small_id.at[id] = row;
        else if (id != NO_ID)
            *intmap_slot(&nodes->row_of_large_id, (uint64_t)id) = row;
    }
    ARRAY_FREE(&nodes->ids);
}

void v8_nodes_link(Import *import, V8Nodes *nodes)
{
    index_ids(nodes);
    ARRAY_EACH (relative, &nodes->relatives) {
        const uint32_t other = v8_nodes_find(nodes, relative->id);
        if (other == NONE) {
            import_dangling(import, "a node");
            continue;
        }
        const uint32_t parent = relative->is_parent ? other : relative->row;
        Link *child = &nodes->links.rows.at[relative->is_parent ? relative->row : other];
        if (child->parent != NONE && child->parent != parent) {
            input_refuse(import->input, "a node has two parents");
            break;
        }
        child->parent = parent;
    }
    ARRAY_FREE(&nodes->relatives);
}

void v8_nodes_add_self(Import *import, V8Nodes *nodes, MetricId metric, double scale)
{
    for (uint32_t row = 0; row < nodes->self.count; row++) {
        const double self = nodes->self.at[row];
        const StackId stack = self != 0 ? links_stack(import, &nodes->links, row) : NONE;
        if (stack != NONE)
            import_add(import, stack, metric, self * scale);
    }
}

void v8_nodes_free(V8Nodes *nodes)
{
    links_free(&nodes->links);
    ARRAY_FREE(&nodes->self);
    ARRAY_FREE(&nodes->lines);
    ARRAY_FREE(&nodes->ids);
    ARRAY_FREE(&nodes->row_of_small_id);
    intmap_free(&nodes->row_of_large_id);
    ARRAY_FREE(&nodes->relatives);
    ARRAY_FREE(&nodes->open);
    scripts_free(&nodes->scripts);
}
