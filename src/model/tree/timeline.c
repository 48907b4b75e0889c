#include "model/tree/timeline.h"

#include "base/sort.h"

#include <math.h>

static bool is_of_metric(const Timeline *timeline, const Sample *sample)
{
    return sample->metric == timeline->metric || sample->counter == timeline->metric;
}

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

/* Like preorder_build(), with each stack turned over. */
static Preorder invert(const StackArray *stacks, const IdArray *used)
{
    Stacks inverted;
    stacks_init(&inverted);
    StackId *turned = NEW(StackId, stacks->count);
    ARRAY_EACH (leaf, used) {
        if (*leaf == NONE)
            continue;
        StackId *result = &turned[*leaf];
        for (StackId stack = *result ? ROOT : *leaf; stack != ROOT;
             stack = stacks->at[stack].parent)
            *result = stacks_call(&inverted, *result, stacks->at[stack].function);
        *leaf = *result;
    }
    const Preorder nodes = preorder_build(&inverted.all, used);
    stacks_free(&inverted);
    free(turned);
    return nodes;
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
    timeline->sample_count = profile->samples.count;
    reshape_stacks(&reshaped, profile, query);
    timeline->slots = reshaped.slots;
    timeline->nodes = query->inverted ? invert(reshaped.stacks, &timeline->slots.places)
                                      : preorder_build(reshaped.stacks, &timeline->slots.places);
    reshaped.slots = (Slots){0};
    reshaped_free(&reshaped);
    survey_threads(timeline);
    if (!timeline->threads.count) {
        timeline_free(timeline);
        return NULL;
    }
    timeline_show_thread(timeline, timeline->threads.at[0]);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    if (!timeline)
        return;
    preorder_free(&timeline->nodes);
    slots_free(&timeline->slots);
    ARRAY_FREE(&timeline->threads);
    ARRAY_FREE(&timeline->slices);
    free(timeline);
}

static int compare_starts(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const Slice *)a)->start, ((const Slice *)b)->start);
}

static int compare_gaps(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

/* The median time between samples, from an even spread of them. */
static double usual_gap(const Timeline *timeline)
{
    enum { PROBES = 255 };
    const double lone_sample_nanoseconds = 1e6;
    double gaps[PROBES];
    size_t count = 0;
    const Slice *slices = timeline->slices.at;
    for (size_t i = 1; i < timeline->slices.count; i += timeline->slices.count / PROBES + 1) {
        if (slices[i].start > slices[i - 1].start)
            gaps[count++] = slices[i].start - slices[i - 1].start;
    }
    qsort(gaps, count, sizeof *gaps, compare_gaps);
    return count ? gaps[count / 2] : lone_sample_nanoseconds;
}

/* A sample that is only an instant lasts until the next, unless that is far off. Filtered samples
 * still take their time, so that they leave gaps. */
static void settle_ends(Timeline *timeline)
{
    const double jitter = 1.5;
    const double gap = usual_gap(timeline);
    Slice *slices = timeline->slices.at;
    size_t kept = 0;
    double busy = 0;
    for (size_t i = 0; i < timeline->slices.count; i++) {
        Slice slice = slices[i];
        const double next = i + 1 < timeline->slices.count ? slices[i + 1].start : INFINITY;
        if (slice.end == slice.start)
            slice.end = next - slice.start <= gap * jitter ? next : slice.start + gap;
        slice.end = MIN(slice.end, next);
        if (slice.node == NONE || slice.end <= slice.start)
            continue;
        slice.busy_before = busy;
        busy += slice.end - slice.start;
        timeline->end = MAX(timeline->end, slice.end);
        slices[kept++] = slice;
    }
    timeline->slices.count = kept;
}

void timeline_show_thread(Timeline *timeline, StringId thread)
{
    const Profile *profile = timeline->profile;
    timeline->thread = thread;
    timeline->slices.count = 0;
    for (size_t i = 0; i < timeline->sample_count; i++) {
        const Sample *sample = &profile->samples.at[i];
        if (!is_of_metric(timeline, sample) ||
            record_label(profile, sample->record, KEY_THREAD) != thread ||
            (sample->measured && sample->duration == 0))
            continue;
        /* A sampler's period is what it aims at, not when the next sample comes. */
        const double end = sample->start + (sample->measured ? sample->duration : 0);
        ARRAY_PUSH(&timeline->slices,
                   (Slice){sample->start, end, 0, timeline->slots.places.at[sample->record]});
    }
    ARRAY_SORT_NEARLY_SORTED(&timeline->slices, compare_starts);
    settle_ends(timeline);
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

const Slice *timeline_pick(const Timeline *timeline, double from, double to)
{
    const double middle = from + (to - from) / 2;
    size_t index = timeline_find(timeline, middle);
    if (index < timeline->slices.count && timeline->slices.at[index].start <= middle)
        return &timeline->slices.at[index];
    index = timeline_find(timeline, from);
    const bool is_within = index < timeline->slices.count && timeline->slices.at[index].start < to;
    return is_within ? &timeline->slices.at[index] : NULL;
}

static double busy_until(const Timeline *timeline, double time)
{
    if (!timeline->slices.count)
        return 0;
    const size_t index = timeline_find(timeline, time);
    const Slice *slice = &timeline->slices.at[MIN(index, timeline->slices.count - 1)];
    return slice->busy_before + CLAMP(time, slice->start, slice->end) - slice->start;
}

double timeline_activity(const Timeline *timeline, double from, double to)
{
    return to > from ? (busy_until(timeline, to) - busy_until(timeline, from)) / (to - from) : 0;
}

static bool continues(const Timeline *timeline, const Slice *earlier, const Slice *other,
                      NodeId node)
{
    /* Times in a file are rounded, often to microseconds. */
    const double rounding_nanoseconds = 1e3;
    return earlier[1].start - earlier->end <= rounding_nanoseconds && other->node >= node &&
           other->node < timeline->nodes.end[node];
}

void timeline_extent(const Timeline *timeline, const Slice *slice, NodeId node, double *from,
                     double *to)
{
    const Slice *first = slice;
    while (first > timeline->slices.at && continues(timeline, first - 1, first - 1, node))
        first--;
    const Slice *last = slice;
    while (last < &ARRAY_LAST(&timeline->slices) && continues(timeline, last, last + 1, node))
        last++;
    *from = first->start;
    *to = last->end;
}

void timeline_list_stack(const Timeline *timeline, const Slice *slice, IdArray *stack)
{
    stack->count = 0;
    for (NodeId node = slice ? slice->node : ROOT; node != ROOT;
         node = timeline->nodes.parent[node])
        ARRAY_PUSH(stack, node);
    ids_reverse(stack);
}

size_t timeline_thread_rank(const Timeline *timeline)
{
    size_t rank = 0;
    while (timeline->threads.at[rank] != timeline->thread)
        rank++;
    return rank;
}
