#include "model/tree/timeline.h"

#include <assert.h>
#include <math.h>

static int compare_busy(const void *a, const void *b, void *busy)
{
    const StringId left = *(const StringId *)a;
    const StringId right = *(const StringId *)b;
    const int order = ORDER(((const double *)busy)[right], ((const double *)busy)[left]);
    return order ? order : ORDER(left, right);
}

static void survey_threads(Timeline *timeline)
{
    const Profile *profile = timeline->profile;
    double *busy = NEW(double, dict_count(&profile->symbols->strings));
    bool *is_listed = NEW(bool, dict_count(&profile->symbols->strings));
    timeline->start = INFINITY;
    timeline->end = -INFINITY;
    ARRAY_EACH (sample, &profile->samples) {
        if (!is_of_metric(timeline, sample) || timeline->slots.places.at[sample->record] == NONE)
            continue;
        const StringId thread = record_label(profile, sample->record, KEY_THREAD);
        if (!is_listed[thread])
            ARRAY_PUSH(&timeline->threads, thread);
        is_listed[thread] = true;
        if (!record_is_idle(profile, sample->record))
            busy[thread] += sample->amount;
        timeline->start = MIN(timeline->start, sample->start);
        timeline->end = MAX(timeline->end, sample->start + sample->duration);
    }
    ARRAY_SORT(&timeline->threads, compare_busy, busy);
    free(busy);
    free(is_listed);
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
    timeline->sample_count = profile->samples.count;
    reshape_stacks(&reshaped, profile, query);
    timeline->slots = reshaped.slots;
    timeline->nodes = preorder_build(reshaped.stacks, &timeline->slots.places);
    timeline->ancestry = ancestry_build(&timeline->nodes);
    timeline->function_count =
        symbols_count(reshaped.symbols ? reshaped.symbols : profile->symbols);
    reshaped.slots = (Slots){0};
    reshaped_free(&reshaped);
    survey_threads(timeline);
    if (!timeline->threads.count) {
        timeline_free(timeline);
        return NULL;
    }
    timeline->period = timeline_find_period(timeline);
    timeline_show_thread(timeline, timeline->threads.at[0]);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    if (!timeline)
        return;
    ancestry_free(&timeline->ancestry);
    preorder_free(&timeline->nodes);
    slots_free(&timeline->slots);
    ARRAY_FREE(&timeline->threads);
    ARRAY_FREE(&timeline->slices);
    free(timeline);
}

void timeline_show_thread(Timeline *timeline, StringId thread)
{
    timeline->thread = thread;
    timeline_cut_slices(timeline);
    timeline->end = MAX(timeline->end, nextafter(timeline->start + 1, INFINITY));
}

StringId timeline_thread_with(const Timeline *timeline, FunctionId function)
{
    const Preorder *nodes = &timeline->nodes;
    const Profile *profile = timeline->profile;
    bool *passes = NEW(bool, nodes->count);
    for (NodeId node = 1; node < nodes->count; node++)
        passes[node] = passes[nodes->parent[node]] || nodes->function[node] == function;
    bool *has_it = NEW(bool, dict_count(&profile->symbols->strings));
    for (size_t i = 0; i < timeline->sample_count; i++) {
        const RecordId record = profile->samples.at[i].record;
        const NodeId node = timeline->slots.places.at[record];
        has_it[record_label(profile, record, KEY_THREAD)] |= node != NONE && passes[node];
    }
    StringId found = timeline->thread;
    for (size_t rank = timeline->threads.count; !has_it[timeline->thread] && rank--;)
        found = has_it[timeline->threads.at[rank]] ? timeline->threads.at[rank] : found;
    free(passes);
    free(has_it);
    return found;
}

size_t timeline_find(const Timeline *timeline, double time)
{
    size_t low = 0;
    size_t high = timeline->slices.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (timeline->slices.at[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const Slice *timeline_slice_at(const Timeline *timeline, double time)
{
    const size_t index = timeline_find(timeline, time);
    const bool is_within =
        index < timeline->slices.count && timeline->slices.at[index].start <= time;
    return is_within ? &timeline->slices.at[index] : NULL;
}

double slice_weight_within(const Timeline *timeline, const Slice *slice, double from, double to)
{
    const double weight_after =
        slice == &ARRAY_LAST(&timeline->slices) ? timeline->weight : slice[1].weight_before;
    const double overlap = MIN(to, slice->end) - MAX(from, slice->start);
    return (weight_after - slice->weight_before) * MAX(overlap, 0) / (slice->end - slice->start);
}

static double weight_until(const Timeline *timeline, double time)
{
    const size_t index = timeline_find(timeline, time);
    if (index == timeline->slices.count)
        return timeline->weight;
    const Slice *slice = &timeline->slices.at[index];
    return slice->weight_before + slice_weight_within(timeline, slice, -INFINITY, time);
}

double timeline_weight(const Timeline *timeline, double from, double to)
{
    return weight_until(timeline, to) - weight_until(timeline, from);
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
    while (first > timeline->slices.at && touches_next(first - 1) &&
           has_frame(timeline, first[-1].node, slice->node, frame, row))
        first--;
    const Slice *last = slice;
    while (last < &ARRAY_LAST(&timeline->slices) && touches_next(last) &&
           has_frame(timeline, last[1].node, slice->node, frame, row))
        last++;
    *from = first->start;
    *to = last->end;
}

size_t timeline_thread_rank(const Timeline *timeline)
{
    size_t rank = 0;
    while (timeline->threads.at[rank] != timeline->thread)
        rank++;
    return rank;
}
