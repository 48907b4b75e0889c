#include "model/tree/timeline.h"

#include "base/cancel.h"

#include <assert.h>
#include <math.h>

static double first_moment(const Lane *lane)
{
    return lane->slices.count ? lane->slices.at[0].start : INFINITY;
}

static int compare_lanes(const void *left, const void *right, void *context)
{
    const Timeline *timeline = context;
    const Lane *a = left, *b = right;
    const int order = timeline->order == LANES_BUSIEST_FIRST ? ORDER(b->work, a->work)
                      : timeline->order == LANES_EARLIEST_FIRST
                          ? ORDER(first_moment(a), first_moment(b))
                          : strverscmp(profile_text(timeline->profile, a->thread).at,
                                       profile_text(timeline->profile, b->thread).at);
    return order ? order : ORDER(a->thread, b->thread);
}

void timeline_sort_lanes(Timeline *timeline, LaneOrder order)
{
    const StringId thread = timeline->lane ? timeline->lane->thread : NONE;
    timeline->order = order;
    ARRAY_SORT(&timeline->lanes, compare_lanes, timeline);
    timeline->lane = timeline->lanes.at;
    timeline_show_thread(timeline, thread);
}

static bool is_clock(const Metric *metric)
{
    return metric->unit == UNIT_NANOSECONDS || metric->unit == UNIT_CYCLES ||
           metric->kind == METRIC_SAMPLES;
}

Timeline *timeline_new(const Profile *profile, const Query *query, MetricId metric)
{
    Error error = {0};
    Reshaped reshaped;
    if (!profile->samples.count || !reshape_select(&reshaped, profile, query, &error)) {
        error_clear(&error);
        return NULL;
    }
    Timeline *timeline = NEW(Timeline, 1);
    timeline->profile = profile;
    timeline->metric = metric;
    timeline->origin = profile_start(profile);
    timeline->is_inverted = query->inverted;
    timeline->weighs_time = is_clock(&profile->metrics[metric]);
    reshape_stacks(&reshaped, profile, query);
    timeline->slots = reshaped.slots;
    timeline->nodes = preorder_build(reshaped.stacks, &timeline->slots.places);
    timeline->ancestry = ancestry_build(&timeline->nodes);
    timeline->function_count =
        symbols_count(reshaped.symbols ? reshaped.symbols : profile->symbols);
    reshaped.slots = (Slots){0};
    reshaped_free(&reshaped);
    timeline_cut_slices(timeline);
    if (!timeline->lanes.count || cancel_requested()) {
        timeline_free(timeline);
        return NULL;
    }
    timeline_sort_lanes(timeline, LANES_BUSIEST_FIRST);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    if (!timeline)
        return;
    ancestry_free(&timeline->ancestry);
    preorder_free(&timeline->nodes);
    slots_free(&timeline->slots);
    ARRAY_EACH (lane, &timeline->lanes)
        ARRAY_FREE(&lane->slices);
    ARRAY_FREE(&timeline->lanes);
    free(timeline);
}

void timeline_show_thread(Timeline *timeline, StringId thread)
{
    ARRAY_EACH (lane, &timeline->lanes) {
        if (lane->thread == thread)
            timeline->lane = lane;
    }
}

size_t lane_find(const Lane *lane, double time)
{
    size_t low = 0;
    size_t high = lane->slices.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (lane->slices.at[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const Slice *lane_slice_at(const Lane *lane, double time)
{
    const size_t index = lane_find(lane, time);
    const bool is_within = index < lane->slices.count && lane->slices.at[index].start <= time;
    return is_within ? &lane->slices.at[index] : NULL;
}

double slice_weight_within(const Lane *lane, const Slice *slice, double from, double to)
{
    const double overlap = MIN(to, slice->end) - MAX(from, slice->start);
    return slice_weight(lane, slice) * MAX(overlap, 0) / (slice->end - slice->start);
}

static double weight_until(const Lane *lane, double time)
{
    const size_t index = lane_find(lane, time);
    if (index == lane->slices.count)
        return lane->weight;
    const Slice *slice = &lane->slices.at[index];
    return slice->weight_before + slice_weight_within(lane, slice, -INFINITY, time);
}

double lane_weight(const Lane *lane, double from, double to)
{
    return weight_until(lane, to) - weight_until(lane, from);
}

NodeId timeline_frame(const Timeline *timeline, NodeId stack, uint32_t row)
{
    const uint32_t depth = timeline->ancestry.depth[stack];
    if (row >= depth)
        return ROOT;
    return ancestry_above(&timeline->ancestry, stack,
                          timeline->is_inverted ? row : depth - 1 - row);
}

/* `frame` is that of `stack` in `row`, which a caller with many questions looks up only once. */
static bool has_frame(const Timeline *timeline, NodeId other, NodeId stack, NodeId frame,
                      uint32_t row)
{
    return timeline->is_inverted ? ancestry_ends_alike(&timeline->ancestry, stack, other, row + 1)
                                 : other >= frame && other < timeline->nodes.end[frame];
}

bool timeline_same_frame(const Timeline *timeline, NodeId a, NodeId b, uint32_t row)
{
    const NodeId frame = timeline_frame(timeline, a, row);
    return frame != ROOT && has_frame(timeline, b, a, frame, row);
}

static bool touches_next(const Slice *slice)
{
    /* Times in a file are rounded, often to microseconds. */
    const double rounding_nanoseconds = 1e3;
    return slice[1].start - slice->end <= rounding_nanoseconds;
}

void timeline_extent(const Timeline *timeline, const Slice *slice, uint32_t row, double *from,
                     double *to)
{
    const NodeId frame = timeline_frame(timeline, slice->node, row);
    assert(frame != ROOT);
    const Slice *first = slice;
    while (first > timeline->lane->slices.at && touches_next(first - 1) &&
           has_frame(timeline, first[-1].node, slice->node, frame, row))
        first--;
    const Slice *last = slice;
    while (last < &ARRAY_LAST(&timeline->lane->slices) && touches_next(last) &&
           has_frame(timeline, last[1].node, slice->node, frame, row))
        last++;
    *from = first->start;
    *to = last->end;
}
