/* What an outline holds: its frames and their costs. */
#ifndef MODEL_TREE_OUTLINE_FRAMES_H
#define MODEL_TREE_OUTLINE_FRAMES_H

#include "model/tree/ancestry.h"
#include "model/tree/steady_order.h"
#include "model/tree/table.h"

typedef uint32_t FrameId;

typedef enum { TO_CALLEES, TO_CALLERS } Direction;

/* Frame ROOT is the subject, or stands for the whole profile with function NONE. */
typedef struct {
    FunctionId function;
    FrameId parent;
    uint32_t depth;
    NodeId node; /* Only in a whole tree, top down, where a frame is one node. */

    /* Private. */
    FrameId first_child; /* NONE until expanded. */
    uint32_t child_count;
    uint32_t first_item, item_count;
    uint32_t sorted_in; /* The generation of the order that its children are in. */
} Frame;

/* A part of a frame's cost: that of the node `source`. Towards callers, `next` is the node that the
 * part goes through one level further. */
typedef struct {
    NodeId source;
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
    bool subject_recurses;     /* So the root stands for the subject's outermost calls alone. */
    SteadyOrder *steady_order; /* Optional, for its owner to set: siblings keep their places. */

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

static inline const Frame *outline_frame(const Outline *outline, FrameId frame)
{
    return &outline->frames.at[frame];
}

/* A Cost for each column; valid until the outline next expands a frame. */
static inline const Cost *outline_costs(const Outline *outline, FrameId frame)
{
    return &outline->costs.at[(size_t)frame * outline->tree->column_count];
}

/* The rest is private to the files of the outline. */

FrameId outline_add_frame(Outline *outline, FrameId parent, FunctionId function);

/* While `parent` is being expanded: its child for the function, added at first sight. Entries
 * left by earlier expansions are all below its first child. */
static inline FrameId outline_gather_child(Outline *outline, FrameId parent, FrameId first_child,
                                           FunctionId function)
{
    FrameId *child = &outline->child_of_function.at[function];
    if (*child < first_child)
        *child = outline_add_frame(outline, parent, function);
    return *child;
}

static inline Cost *outline_costs_to_fill(Outline *outline, FrameId frame)
{
    return &outline->costs.at[(size_t)frame * outline->tree->column_count];
}

#endif
