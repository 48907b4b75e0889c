/* A tree of frames to draw: the whole profile top down or bottom up, or the callees or callers
 * of one function, merged. A frame's children are worked out when first asked for, since a whole
 * inverted tree can be many times the size of the profile. */
#ifndef MODEL_TREE_OUTLINE_H
#define MODEL_TREE_OUTLINE_H

#include "model/tree/ancestry.h"
#include "model/tree/table.h"

typedef uint32_t FrameId;

typedef enum { TO_CALLEES, TO_CALLERS } Direction;

/* Frame ROOT is the subject, or stands for the whole profile with function NONE. */
typedef struct {
    FunctionId function;
    FrameId parent;
    uint32_t depth;

    /* Private. */
    FrameId first_child; /* NONE until expanded. */
    uint32_t child_count;
    uint32_t first_item, item_count;
    uint32_t sorted_in; /* The generation of the order that its children are in. */
} Frame;

/* A part of a frame's cost: that of the node `source`, or in a whole tree bottom up, of that row.
 * Towards callers, `next` is the node that the part goes through one level further. */
typedef struct {
    uint32_t source;
    NodeId next;
} OutlineItem;

/* A node of a binary trie of function ids. Node 0 is the empty set. */
typedef struct {
    uint32_t halves[2];
} SetNode;

typedef struct {
    const CallTree *tree; /* Must outlive the outline, as must the table. */
    Direction direction;
    ARRAY(Frame) frames;

    /* Private. */
    const Table *graph_table; /* Set when children come from a call graph's edges. */
    IdArray first_edge, next_edge;
    ARRAY(SetNode) set_nodes;
    IdArray path_sets; /* For each expanded frame of a call graph, the functions down to it. */
    Ancestry ancestry; /* Built only once a deep recursion is met. */
    ARRAY(Cost) costs;
    ARRAY(OutlineItem) items, successors;
    IdArray child_of_function, sorted;
    Measure order;
    uint32_t generation;
} Outline;

/* Valid until the outline next expands a frame. */
typedef struct {
    const FrameId *at;
    uint32_t count;
} Children;

/* The whole tree: top down, or bottom up. */
Outline *outline_whole(const CallTree *tree, Direction direction);
/* One half of a sandwich. Where the subject recurses, its outermost call stands for all. */
Outline *outline_around(const Table *table, FunctionId subject, Direction direction);
void outline_free(Outline *outline);

/* The order of children from now on. It starts as by name. */
void outline_set_order(Outline *outline, Measure order);
Children outline_children(Outline *outline, FrameId frame);
/* NONE when there is no such child. */
FrameId outline_child(Outline *outline, FrameId frame, FunctionId function);

/* Replaces `path` with the functions from beneath the root down to the frame. */
void outline_path(const Outline *outline, FrameId frame, IdArray *path);
/* The frame that a path leads to. Steps that are no longer there are passed over. */
FrameId outline_follow(Outline *outline, const IdArray *path);
/* In a whole tree, a heavy frame of the function, or NONE. */
FrameId outline_find(Outline *outline, FunctionId function, MetricId metric);
/* True when `frame` is `ancestor` or lies beneath it. */
bool outline_within(const Outline *outline, FrameId frame, FrameId ancestor);

static inline const Frame *outline_frame(const Outline *outline, FrameId frame)
{
    return &outline->frames.at[frame];
}

/* A Cost for each column; valid until the outline next expands a frame. */
static inline const Cost *outline_costs(const Outline *outline, FrameId frame)
{
    return &outline->costs.at[(size_t)frame * outline->tree->column_count];
}

static inline double outline_width(const Outline *outline, FrameId frame, MetricId metric)
{
    const Measure width = {.kind = MEASURE_WIDTH, .inclusive = true, .metric = metric};
    return measure_value(width, outline->tree, outline_costs(outline, frame));
}

#endif
