#include "model/tree/timeline_fold.h"

#include "model/tree/chain.h"

#include <assert.h>

/* Each node's weight with its callees. The caller frees them. */
static double *weigh_nodes(const Timeline *timeline, double from, double to)
{
    const Lane *lane = timeline->lane;
    const Preorder *nodes = &timeline->nodes;
    double *weights = NEW(double, nodes->count);
    for (size_t i = lane_find(lane, from); i < lane->slices.count && lane->slices.at[i].start < to;
         i++)
        weights[lane->slices.at[i].node] +=
            slice_weight_within(lane, &lane->slices.at[i], from, to);
    for (NodeId node = (NodeId)nodes->count - 1; node != ROOT; node--)
        weights[nodes->parent[node]] += weights[node];
    return weights;
}

void timeline_fold(TimelineFold *fold, const Timeline *timeline, double from, double to)
{
    assert(!timeline->is_inverted);
    const Preorder *nodes = &timeline->nodes;
    double *weights = weigh_nodes(timeline, from, to);
    bool *is_opened = NEW(bool, nodes->count);
    ARRAY_EACH (chain, &fold->opened) {
        for (NodeId node = chain->last; node != chain->first; node = nodes->parent[node])
            is_opened[node] = true;
    }
    timeline_unfold(fold);
    uint32_t *lines = fold->lines_down_to = NEW(uint32_t, nodes->count);
    for (NodeId node = 1; node < nodes->count; node++) {
        const NodeId parent = nodes->parent[node];
        const bool joins =
            parent != ROOT && !is_opened[node] && chain_keeps(weights[parent], weights[node]);
        lines[node] = lines[parent] + !joins;
        /* Its callees are then measured against the chain's first frame too. */
        if (joins)
            weights[node] = weights[parent];
    }
    free(weights);
    free(is_opened);
}

void timeline_unfold(TimelineFold *fold)
{
    free(fold->lines_down_to);
    fold->lines_down_to = NULL;
}

uint32_t fold_line_count(const TimelineFold *fold, const Timeline *timeline, NodeId stack)
{
    return fold->lines_down_to ? fold->lines_down_to[stack] : timeline->ancestry.depth[stack];
}

uint32_t fold_line_of(const TimelineFold *fold, const Timeline *timeline, NodeId stack,
                      uint32_t row)
{
    assert(row < timeline->ancestry.depth[stack]);
    return fold->lines_down_to ? fold->lines_down_to[timeline_frame(timeline, stack, row)] - 1
                               : row;
}

uint32_t fold_last_row(const TimelineFold *fold, const Timeline *timeline, NodeId stack,
                       uint32_t line)
{
    const Ancestry *ancestry = &timeline->ancestry;
    if (!fold->lines_down_to)
        return line;
    if (line >= fold->lines_down_to[stack])
        return ancestry->depth[stack];
    return ancestry->depth[ancestry_last_within(ancestry, stack, fold->lines_down_to, line + 1)] -
           1;
}

uint32_t fold_first_row(const TimelineFold *fold, const Timeline *timeline, NodeId stack,
                        uint32_t line)
{
    return line ? fold_last_row(fold, timeline, stack, line - 1) + 1 : 0;
}
