/* The call tree of V8's CPU and heap profiles. Nodes are nested, or listed with the ids of their
 * children or of their parent. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_V8_NODES_H
#define PARSERS_FORMATS_JAVASCRIPT_V8_NODES_H

#include "base/idmap.h"
#include "parsers/formats/javascript/script.h"
#include "parsers/shapes/links.h"

/* A node's mention of another, which may not have been read yet. */
typedef struct {
    int64_t id;
    uint32_t row;
    bool is_parent;
} V8Relative;

typedef struct {
    uint32_t row, line;
    double ticks;
} V8LineTicks;

/* Starts zeroed, but for `scripts`. */
typedef struct {
    Scripts *scripts;
    bool lacks_start; /* The earliest nodes were lost, so any other may refer to them. */
    Links links;
    IdArray frames; /* Each row's ScriptFrameId, or NONE. */
    Numbers self;   /* Each row's hitCount or selfSize. */
    ARRAY(V8LineTicks) lines;

    /* The rest is private. */
    ARRAY(int64_t) ids;
    IdMap row_of_id;
    ARRAY(V8Relative) relatives;
    ARRAY(struct V8OpenNode) open;
    uint32_t lost_row; /* Stands for every node that was lost. */
} V8Nodes;

/* Steps to a profile's next key, through the objects that a trace or the inspector's reply wraps it
 * in. `depth` counts the open objects, and starts as the result of cursor_object(). */
bool v8_profile_key(Cursor *json, size_t *depth, Text *key);
/* Reads one node, and all that are nested in it. */
void v8_nodes_read(Import *import, V8Nodes *nodes);
/* Joins the nodes by their ids and finds their functions, once all are read. */
void v8_nodes_link(Import *import, V8Nodes *nodes);
/* Adds each row's own figure, times `scale`, to its stack. */
void v8_nodes_add_self(Import *import, V8Nodes *nodes, MetricId metric, double scale);
void v8_nodes_free(V8Nodes *nodes);

/* After v8_nodes_link(). NONE for an unknown id. */
static inline uint32_t v8_nodes_find(const V8Nodes *nodes, int64_t id)
{
    const uint32_t row = idmap_get(&nodes->row_of_id, (uint64_t)id);
    return row == NONE && nodes->lacks_start ? nodes->lost_row : row;
}

#endif
