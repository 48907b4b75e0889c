#include "parsers/formats/javascript/v8_nodes.h"

#define NO_ID INT64_MIN

typedef struct V8OpenNode {
    uint32_t row;
    ScriptFrame frame;
    bool is_named, is_built_in, in_children;
} OpenNode;

bool v8_profile_key(Cursor *json, size_t *depth, Text *key)
{
    while (*depth) {
        if (!cursor_key(json, key))
            --*depth;
        else if (text_is(*key, "cpuProfile") || text_is(*key, "profile") || text_is(*key, "result"))
            *depth += cursor_object(json);
        else
            return true;
    }
    return false;
}

static uint32_t add_row(V8Nodes *nodes, uint32_t parent, ScriptFrameId frame)
{
    ARRAY_PUSH(&nodes->self, 0);
    ARRAY_PUSH(&nodes->ids, NO_ID);
    ARRAY_PUSH(&nodes->frames, frame);
    return links_add(&nodes->links, parent, NONE);
}

static void open_node(V8Nodes *nodes, uint32_t parent)
{
    ARRAY_PUSH(&nodes->open, (OpenNode){.row = add_row(nodes, parent, NONE)});
}

static void close_node(Import *import, V8Nodes *nodes)
{
    OpenNode node = ARRAY_POP(&nodes->open);
    const Text name = import_text(import, node.frame.name);
    /* A built-in has no URL, and neither has code from eval. The module keeps Array's `join` apart
     * from a `join` in such code. States such as "(idle)" get none. */
    if (node.is_built_in && node.frame.script == NO_SCRIPT && !text_starts(name, "("))
        node.frame.module = import_string(import, text_of("[native]"));
    if (text_is(name, "(root)"))
        nodes->links.rows.at[node.row].function = NO_FRAME;
    else if (node.is_named || cursor_ok(&import->json))
        nodes->frames.at[node.row] = scripts_frame(nodes->scripts, node.frame);
}

/* A callFrame counts lines and columns from 0. The old layout has these keys in the node, and
 * counts from 1. */
ALWAYS_INLINE void read_frame_members(Import *import, V8Nodes *nodes, Member *member, int first)
{
    Cursor *json = &import->json;
    OpenNode *node = &ARRAY_LAST(&nodes->open);
    if (cursor_claim(json, member, "functionName")) {
        node->frame.name = import_string(import, cursor_string(json));
        node->is_named = cursor_ok(json);
    }
    if (cursor_claim(json, member, "scriptId"))
        node->is_built_in = text_is(cursor_label(json), "0");
    if (cursor_claim(json, member, "url"))
        node->frame.script = scripts_url(import, nodes->scripts, cursor_string(json));
    if (cursor_claim(json, member, "lineNumber"))
        node->frame.line = number_to_uint32(cursor_quoted_number(json) + 1 - first);
    if (cursor_claim(json, member, "columnNumber"))
        node->frame.column = number_to_uint32(cursor_quoted_number(json) + 1 - first);
}

static void read_line_ticks(Cursor *json, V8Nodes *nodes, uint32_t row)
{
    CURSOR_EACH_ITEM (json) {
        V8LineTicks entry = {.row = row};
        CURSOR_EACH_MEMBER (json, member) {
            if (cursor_claim(json, &member, "line"))
                entry.line = number_to_uint32(cursor_quoted_number(json));
            if (cursor_claim(json, &member, "ticks"))
                entry.ticks = cursor_number(json);
        }
        ARRAY_PUSH(&nodes->lines, entry);
    }
}

ALWAYS_INLINE void read_relative(Cursor *json, V8Nodes *nodes, uint32_t row, bool is_parent)
{
    const int64_t id = cursor_integer(json);
    if (cursor_ok(json))
        ARRAY_PUSH(&nodes->relatives, (V8Relative){id, row, is_parent});
}

ALWAYS_INLINE void read_parent(Cursor *json, V8Nodes *nodes, uint32_t row)
{
    if (cursor_kind(json) == CURSOR_NULL)
        cursor_skip(json);
    else
        read_relative(json, nodes, row, true);
}

/* Reads up to the node's children or its end. */
static void read_members(Import *import, V8Nodes *nodes)
{
    Cursor *json = &import->json;
    OpenNode *node = &ARRAY_LAST(&nodes->open);
    for (Member member = {0}; !node->in_children && cursor_member(json, &member);) {
        if (cursor_claim(json, &member, "id")) {
            const int64_t id = cursor_integer(json);
            nodes->ids.at[node->row] = cursor_ok(json) ? id : NO_ID;
        }
        if (cursor_claim(json, &member, "callFrame")) {
            CURSOR_EACH_MEMBER (json, inner)
                read_frame_members(import, nodes, &inner, 0);
        }
        if (cursor_claim(json, &member, "hitCount") || cursor_claim(json, &member, "selfSize"))
            nodes->self.at[node->row] = cursor_number(json);
        if (cursor_claim(json, &member, "parent"))
            read_parent(json, nodes, node->row);
        if (cursor_claim(json, &member, "positionTicks"))
            read_line_ticks(json, nodes, node->row);
        if (cursor_claim(json, &member, "children"))
            node->in_children = cursor_array(json);
        else if (member.is_waiting)
            read_frame_members(import, nodes, &member, 1);
    }
}

void v8_nodes_read(Import *import, V8Nodes *nodes)
{
    Cursor *json = &import->json;
    if (cursor_object(json))
        open_node(nodes, NONE);
    while (nodes->open.count) {
        OpenNode *node = &ARRAY_LAST(&nodes->open);
        if (!node->in_children) {
            read_members(import, nodes);
            if (!node->in_children)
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

/* Of two nodes with one id, the first counts. */
static void index_ids(V8Nodes *nodes)
{
    nodes->row_of_id.small_limit = nodes->ids.count * 2;
    for (uint32_t row = (uint32_t)nodes->ids.count; row--;) {
        if (nodes->ids.at[row] != NO_ID)
            *idmap_slot(&nodes->row_of_id, (uint64_t)nodes->ids.at[row]) = row;
    }
    ARRAY_FREE(&nodes->ids);
}

void v8_nodes_link(Import *import, V8Nodes *nodes)
{
    if (nodes->lacks_start) {
        const ScriptFrame lost = {.name = import_string(import, text_of("[unknown]"))};
        nodes->lost_row = add_row(nodes, NONE, scripts_frame(nodes->scripts, lost));
    }
    for (size_t row = 0; row < nodes->frames.count; row++) {
        if (nodes->frames.at[row] != NONE)
            nodes->links.rows.at[row].function =
                scripts_function(import, nodes->scripts, nodes->frames.at[row]);
    }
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
    idmap_free(&nodes->row_of_id);
    ARRAY_FREE(&nodes->relatives);
    ARRAY_FREE(&nodes->open);
    ARRAY_FREE(&nodes->frames);
}
