/* V8's sampling heap profile: nested nodes, each with the bytes that it allocated itself. */
#include "parsers/core/format.h"

#include "parsers/formats/javascript/v8_nodes.h"

static void read_heapprofile(Import *import)
{
    Cursor *json = &import->json;
    V8Nodes nodes = {0};
    for (bool is_object = cursor_object(json); is_object && cursor_seek(json, "head");)
        v8_nodes_read(import, &nodes);
    v8_nodes_add_self(import, &nodes, import_metric(import, text_of("alloc"), UNIT_BYTES), 1);
    v8_nodes_free(&nodes);
}

const Format v8_heapprofile_format = {
    .id = "v8-heapprofile",
    .description = "V8 sampling heap profile, from node --heap-prof or Chrome",
    .json_marks = {"head.selfSize", "head.children.selfSize"},
    .read_json = read_heapprofile,
};
