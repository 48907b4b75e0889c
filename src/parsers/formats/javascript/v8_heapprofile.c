/* V8's sampling heap profile: nested nodes, each with the bytes that it allocated itself. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/javascript/v8_nodes.h"

#include <math.h>

/* The file does not state its interval, but each sample's size is scaled up to about that. */
static double read_bytes_per_sample(Cursor *json)
{
    enum { ENOUGH_SAMPLES = 100 };
    double bytes = 0;
    double count = 0;
    CURSOR_EACH_ITEM (json) {
        if (count == ENOUGH_SAMPLES) {
            cursor_skip(json);
            continue;
        }
        count++;
        CURSOR_EACH_KEY (json, key) {
            if (text_is(key, "size"))
                bytes += cursor_number(json);
            else
                cursor_skip(json);
        }
    }
    return fmax(share_of(bytes, count), 0);
}

static void read_heapprofile(Import *import)
{
    Cursor *json = &import->json;
    Scripts scripts = {0};
    V8Nodes nodes = {.scripts = &scripts};
    Text key;
    for (size_t depth = cursor_object(json); v8_profile_key(json, &depth, &key);) {
        if (text_is(key, "head"))
            v8_nodes_read(import, &nodes);
        else if (text_is(key, "samples") && cursor_kind(json) == CURSOR_ARRAY)
            import->recording.bytes_per_sample = read_bytes_per_sample(json);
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
