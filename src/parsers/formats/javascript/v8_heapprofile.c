/* V8's sampling heap profile: nested nodes, each with the bytes that it allocated itself. */
#include "parsers/core/format.h"

#include "parsers/formats/javascript/v8_nodes.h"

static void read_heapprofile(Import *import)
{
    Cursor *json = &import->json;
    Scripts scripts = {0};
    V8Nodes nodes = {.scripts = &scripts};
    Text key;
    for (size_t depth = cursor_object(json); v8_profile_key(json, &depth, &key);) {
        if (text_is(key, "head"))
            v8_nodes_read(import, &nodes);
        else
            cursor_skip(json);
    }
    v8_nodes_link(import, &nodes);
    v8_nodes_add_self(import, &nodes, import_metric(import, text_of("alloc"), UNIT_BYTES), 1);
    v8_nodes_free(&nodes);
    scripts_free(&scripts);
}

const Format v8_heapprofile_format = {
    .id = "v8-heapprofile",
    .description = "V8 sampling heap profile, from node --heap-prof or Chrome",
    .json_marks = {"head.selfSize", "head.children.selfSize", "profile.head.selfSize",
                   "result.profile.head.selfSize"},
    .read_json = read_heapprofile,
};
