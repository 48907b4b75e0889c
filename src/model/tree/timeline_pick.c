#include "model/tree/timeline_pick.h"

/* One of the stacks in a column. */
typedef struct {
    double weight;
    const Slice *slice; /* Its heaviest slice there. */
    double slice_weight;
    NodeId node; /* The frame that is being weighed: at first, the innermost. */
} Candidate;

/* A frame that some of the candidates pass through. */
typedef struct {
    NodeId node;
    uint32_t winner; /* The candidate beneath it that wins so far. */
    double weight;
    double winning_part; /* Its self weight or a callee's weight, whichever holds the winner. */
} Branch;

struct StackPicker {
    const Timeline *timeline;
    ARRAY(Candidate) candidates;
    ARRAY(Branch) branches;
    /* These two are all zeros between uses. */
    uint32_t *index_plus_one;   /* By node. */
    double *weight_of_function; /* Only for an inverted timeline. */
};

static double middle_of(double from, double to)
{
    return from + (to - from) / 2;
}

/* False for a gap. A column that only the fringe of a neighbour's slice reaches is a gap too, or
 * short slices would be drawn two columns wide. */
static bool gather(StackPicker *picker, const Lane *lane, PickScope scope, double from, double to)
{
    const double middle = middle_of(from, to);
    bool is_occupied = false;
    picker->candidates.count = 0;
    for (size_t i = lane_find(lane, from); i < lane->slices.count && lane->slices.at[i].start < to;
         i++) {
        const Slice *slice = &lane->slices.at[i];
        if (slice->is_idle && scope == PICK_WORK)
            continue;
        const double centre = middle_of(slice->start, slice->end);
        is_occupied |=
            (centre >= from && centre < to) || (middle >= slice->start && middle < slice->end);
        uint32_t *index = &picker->index_plus_one[slice->node];
        if (!*index) {
            ARRAY_PUSH(&picker->candidates, (Candidate){.slice = slice, .node = slice->node});
            *index = (uint32_t)picker->candidates.count;
        }
        Candidate *candidate = &picker->candidates.at[*index - 1];
        const double weight = slice_weight_within(lane, slice, from, to);
        candidate->weight += weight;
        if (weight > candidate->slice_weight) {
            candidate->slice = slice;
            candidate->slice_weight = weight;
        }
    }
    ARRAY_EACH (candidate, &picker->candidates)
        picker->index_plus_one[candidate->node] = 0;
    return is_occupied;
}

static Branch *branch_of(const StackPicker *picker, NodeId node)
{
    return &picker->branches.at[picker->index_plus_one[node] - 1];
}

/* Lists a node and those of its callers that are not listed yet, outermost first. */
static void add_branches(StackPicker *picker, NodeId innermost)
{
    const NodeId *parent = picker->timeline->nodes.parent;
    size_t end = picker->branches.count;
    for (NodeId node = innermost; node != NONE && !picker->index_plus_one[node];
         node = parent[node])
        end++;
    const size_t first = picker->branches.count;
    ARRAY_EXTEND(&picker->branches, end, 0);
    for (NodeId node = innermost; end > first; node = parent[node], end--) {
        picker->branches.at[end - 1] = (Branch){.node = node, .winning_part = -1};
        picker->index_plus_one[node] = (uint32_t)end;
    }
}

static void offer(Branch *branch, double weight, uint32_t candidate)
{
    branch->weight += weight;
    if (weight >= branch->winning_part) {
        branch->winning_part = weight;
        branch->winner = candidate;
    }
}

static const Slice *heaviest_from_outside(StackPicker *picker)
{
    picker->branches.count = 0;
    for (uint32_t i = 0; i < picker->candidates.count; i++) {
        const Candidate *candidate = &picker->candidates.at[i];
        add_branches(picker, candidate->node);
        offer(branch_of(picker, candidate->node), candidate->weight, i);
    }
    for (size_t i = picker->branches.count; i--;) {
        const Branch *branch = &picker->branches.at[i];
        if (branch->node != ROOT)
            offer(branch_of(picker, picker->timeline->nodes.parent[branch->node]), branch->weight,
                  branch->winner);
        picker->index_plus_one[branch->node] = 0;
    }
    return picker->candidates.at[picker->branches.at[0].winner].slice;
}

/* The stacks that have run out of frames are summed in the first entry. */
static double *function_weight(const StackPicker *picker, NodeId node)
{
    const size_t index = node == ROOT ? 0 : (size_t)picker->timeline->nodes.function[node] + 1;
    return &picker->weight_of_function[index];
}

/* Keeps the candidates that are at the heaviest function, and moves them on to their callers. */
static void keep_heaviest_function(StackPicker *picker)
{
    const double *heaviest = function_weight(picker, picker->candidates.at[0].node);
    ARRAY_EACH (candidate, &picker->candidates) {
        double *weight = function_weight(picker, candidate->node);
        *weight += candidate->weight;
        if (*weight > *heaviest)
            heaviest = weight;
    }
    size_t kept = 0;
    ARRAY_EACH (candidate, &picker->candidates) {
        double *weight = function_weight(picker, candidate->node);
        *weight = 0;
        if (weight != heaviest)
            continue;
        if (candidate->node != ROOT)
            candidate->node = picker->timeline->nodes.parent[candidate->node];
        picker->candidates.at[kept++] = *candidate;
    }
    picker->candidates.count = kept;
}

/* The stacks of a deep recursion stay alike for thousands of rows. Beyond a tall screen of them,
 * the heaviest single stack decides, which keeps the work linear. */
static const Slice *heaviest_from_inside(StackPicker *picker)
{
    enum { ROWS_WEIGHED = 128 };
    for (int row = 0; row < ROWS_WEIGHED && picker->candidates.count > 1; row++)
        keep_heaviest_function(picker);
    const Candidate *heaviest = picker->candidates.at;
    ARRAY_EACH (candidate, &picker->candidates) {
        if (candidate->weight > heaviest->weight)
            heaviest = candidate;
    }
    return heaviest->slice;
}

StackPicker *stack_picker_new(const Timeline *timeline)
{
    StackPicker *picker = NEW(StackPicker, 1);
    picker->timeline = timeline;
    picker->index_plus_one = NEW(uint32_t, timeline->nodes.count);
    picker->weight_of_function =
        NEW(double, timeline->is_inverted ? timeline->function_count + 1 : 1);
    return picker;
}

void stack_picker_free(StackPicker *picker)
{
    if (!picker)
        return;
    ARRAY_FREE(&picker->candidates);
    ARRAY_FREE(&picker->branches);
    free(picker->index_plus_one);
    free(picker->weight_of_function);
    free(picker);
}

void timeline_pick(StackPicker *picker, const Lane *lane, TimeColumns columns, PickScope scope,
                   const Slice **picks)
{
    const double step = (columns.to - columns.from) / (double)MAX(columns.count, 1U);
    for (size_t x = 0; x < columns.count; x++) {
        if (!gather(picker, lane, scope, columns.from + step * (double)x,
                    columns.from + step * (double)(x + 1)))
            picks[x] = NULL;
        else if (picker->candidates.count == 1)
            picks[x] = picker->candidates.at[0].slice;
        else if (picker->timeline->is_inverted)
            picks[x] = heaviest_from_inside(picker);
        else
            picks[x] = heaviest_from_outside(picker);
    }
}
