/* The item with the longest stack is the leader. Each of the others is set aside until the level at
 * which its callers differ from the leader's, and its cost is added to the frames up to there. */
#include "model/tree/outline_recursion.h"

typedef struct {
    OutlineItem item;
    uint32_t levels; /* The number of callers that it has in common with the leader. */
} Companion;

typedef ARRAY(Companion) Companions;

bool outline_is_in_recursion(const Outline *outline, FrameId id)
{
    /* Below these, moving every item is quicker than preparing not to. */
    enum { LEAST_DEPTH = 200, FEWEST_ITEMS = 32 };
    const Frame *frame = outline_frame(outline, id);
    return outline->direction == TO_CALLERS && frame->depth >= LEAST_DEPTH &&
           frame->item_count >= FEWEST_ITEMS;
}

static int compare_levels(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const Companion *)a)->levels, ((const Companion *)b)->levels);
}

/* Lists the frame's other items, those that part from the leader soonest first. */
static OutlineItem choose_leader(const Outline *outline, const Frame *frame, Companions *companions)
{
    const Ancestry *ancestry = &outline->ancestry;
    const OutlineItem *items = &outline->items.at[frame->first_item];
    uint32_t leader = 0;
    for (uint32_t i = 1; i < frame->item_count; i++) {
        if (ancestry->depth[items[i].next] > ancestry->depth[items[leader].next])
            leader = i;
    }
    for (uint32_t i = 0; i < frame->item_count; i++) {
        if (i != leader)
            ARRAY_PUSH(companions,
                       (Companion){items[i], ancestry_common_end(ancestry, items[i].next,
                                                                 items[leader].next)});
    }
    ARRAY_SORT(companions, compare_levels, NULL);
    return items[leader];
}

static void push_item(Outline *outline, FrameId frame, OutlineItem item, uint32_t levels)
{
    item.next = ancestry_above(&outline->ancestry, item.next, levels);
    ARRAY_PUSH(&outline->items, item);
    outline->frames.at[frame].item_count++;
}

/* `path` has the leader's frame at each level. The first has its whole cost already. */
static void add_companions_costs(Outline *outline, const IdArray *path,
                                 const Companions *companions)
{
    const CallTree *tree = outline->tree;
    Cost carried[COLUMN_LIMIT] = {0};
    size_t left = companions->count;
    for (size_t level = path->count; level-- > 1;) {
        for (; left && companions->at[left - 1].levels == level; left--)
            costs_add_item(carried, tree, companions->at[left - 1].item,
                           outline_is_bottom_up(outline));
        Cost *costs = outline_costs_to_fill(outline, path->at[level]);
        for (MetricId column = 0; column < tree->column_count; column++) {
            costs[column].total += carried[column].total;
            costs[column].self += carried[column].self;
        }
    }
}

void outline_expand_recursion(Outline *outline, FrameId frame)
{
    const Preorder *nodes = &outline->tree->nodes;
    if (!outline->ancestry.nodes)
        outline->ancestry = ancestry_build(nodes);
    Companions companions = {0};
    const OutlineItem leader = choose_leader(outline, outline_frame(outline, frame), &companions);
    IdArray path = {0};
    NodeId caller = leader.next;
    for (uint32_t level = 0, next = 0; next < companions.count; level++) {
        if (level) {
            frame = outline->child_of_function.at[nodes->function[caller]];
            caller = nodes->parent[caller];
        }
        ARRAY_PUSH(&path, frame);
        outline->frames.at[frame].first_item = (uint32_t)outline->items.count;
        outline->frames.at[frame].item_count = 0;
        push_item(outline, frame, leader, level);
        for (; next < companions.count && companions.at[next].levels == level; next++)
            push_item(outline, frame, companions.at[next].item, level);
        outline_expand_once(outline, frame);
    }
    add_companions_costs(outline, &path, &companions);
    ARRAY_FREE(&path);
    ARRAY_FREE(&companions);
}
