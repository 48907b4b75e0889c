#include "model/tree/timeline_slices.h"

#include "base/cancel.h"
#include "base/sort.h"

#include <math.h>

/* The length of an event that has none, such as an allocation, and of a lone sample. */
static const double instant_nanoseconds = 1e6;

static bool is_of_metric(const Timeline *timeline, const Sample *sample)
{
    return sample->metric == timeline->metric || sample->counter == timeline->metric;
}

static int compare_gaps(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(*(const double *)a, *(const double *)b);
}

/* The median over all threads: a thread that mostly sleeps says little about the sampler's rate. */
static double median_gap(const Timeline *timeline)
{
    enum { PROBES = 1024 };
    const Profile *profile = timeline->profile;
    const size_t name_count = dict_count(&profile->symbols->strings);
    double *latest = NEW_UNSET(double, name_count);
    for (size_t thread = 0; thread < name_count; thread++)
        latest[thread] = INFINITY;
    ARRAY(double) gaps = {0};
    size_t passed = 0, next_probe = 0;
    SAMPLES_EACH (sample, &profile->samples) {
        passed++;
        if (!is_of_metric(timeline, sample))
            continue;
        double *previous = &latest[record_label(profile, sample->record, KEY_THREAD)];
        if (passed >= next_probe && sample->start > *previous) {
            ARRAY_PUSH(&gaps, sample->start - *previous);
            next_probe = passed + profile->samples.count / PROBES;
        }
        *previous = sample->start;
    }
    ARRAY_SORT(&gaps, compare_gaps, NULL);
    const double median = gaps.count ? gaps.at[(gaps.count - 1) / 2] : instant_nanoseconds;
    ARRAY_FREE(&gaps);
    free(latest);
    return median;
}

/* The time between two samples of a running thread, for files whose samples are only instants. */
static double find_period(const Timeline *timeline)
{
    double stated = 0;
    ARRAY_EACH (recording, &timeline->profile->recordings)
        stated = fmax(stated, recording->interval);
    return fmin(median_gap(timeline), stated > 0 ? stated : INFINITY);
}

/* The time that a sample stands for. */
static double length_of(const Timeline *timeline, const Sample *sample)
{
    /* A running processor spends no more than this on a cycle. */
    const double nanoseconds_per_cycle = 1;
    if (sample->duration > 0)
        return sample->duration;
    switch (timeline->profile->metrics[sample->metric].unit) {
    case UNIT_NANOSECONDS:
        return sample->amount;
    case UNIT_CYCLES:
        return fmin(timeline->period, sample->amount * nanoseconds_per_cycle);
    case UNIT_BYTES:
        return fmin(timeline->period, instant_nanoseconds);
    default:
        return timeline->period;
    }
}

/* Gives each thread that has a sample under the filters a lane, with room for all its samples.
 * Returns the lane for each thread's name, or NONE; the caller frees them. */
static uint32_t *make_lanes(Timeline *timeline)
{
    const Profile *profile = timeline->profile;
    const size_t name_count = dict_count(&profile->symbols->strings);
    uint32_t *lane_of_thread = ids_new(name_count);
    size_t *sample_counts = NEW(size_t, name_count);
    SAMPLES_EACH (sample, &profile->samples) {
        if (!is_of_metric(timeline, sample))
            continue;
        const StringId thread = record_label(profile, sample->record, KEY_THREAD);
        sample_counts[thread]++;
        if (timeline->slots.places.at[sample->record] == NONE)
            continue;
        if (lane_of_thread[thread] == NONE) {
            lane_of_thread[thread] = (uint32_t)timeline->lanes.count;
            ARRAY_PUSH(&timeline->lanes, (Lane){.thread = thread});
        }
        if (!record_is_idle(profile, sample->record))
            timeline->lanes.at[lane_of_thread[thread]].work += sample->amount;
        timeline->start = MIN(timeline->start, sample->start);
        timeline->end = MAX(timeline->end, sample->start + sample->duration);
    }
    ARRAY_EACH (lane, &timeline->lanes)
        ARRAY_RESERVE(&lane->slices, sample_counts[lane->thread]);
    free(sample_counts);
    return lane_of_thread;
}

/* Until the slices are settled, `weight_before` holds a slice's own weight. */
static void list_samples(Timeline *timeline, const uint32_t *lane_of_thread)
{
    const Profile *profile = timeline->profile;
    SAMPLES_EACH (sample, &profile->samples) {
        if (!is_of_metric(timeline, sample) || (sample->measured && sample->duration == 0))
            continue;
        const uint32_t lane = lane_of_thread[record_label(profile, sample->record, KEY_THREAD)];
        const double weight = sample->metric == timeline->metric ? sample->amount : 1;
        /* Times since 1970 are so coarse in a double that a short length would vanish. */
        const double end = sample->start + length_of(timeline, sample);
        if (lane != NONE && weight > 0)
            ARRAY_PUSH(
                &timeline->lanes.at[lane].slices,
                (Slice){.start = sample->start,
                        .end = end > sample->start ? end : nextafter(sample->start, INFINITY),
                        .weight_before = weight,
                        .node = timeline->slots.places.at[sample->record],
                        .is_measured = sample->measured,
                        .is_idle = record_is_idle(profile, sample->record)});
    }
}

static int compare_starts(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const Slice *)a)->start, ((const Slice *)b)->start);
}

/* Ends a group of samples with one start in time for the next sample. They share their time by
 * weight: heaptrack, for one, says only in which 10 ms each allocation fell. */
static void share_time(Slice *group, size_t count, double next)
{
    /* A sampler is never quite on time, which must not break a running frame into pieces. */
    const double jitter = 1.25;
    const double start = group->start;
    double length = 0;
    double weight = 0;
    for (size_t i = 0; i < count; i++) {
        length = fmax(length, group[i].end - start);
        weight += group[i].weight_before;
    }
    const bool reaches_next = next - start <= length * (group->is_measured ? 1 : jitter);
    const double end = reaches_next ? next : start + length;
    double weight_so_far = 0;
    for (size_t i = 0; i < count; i++) {
        weight_so_far += group[i].weight_before;
        group[i].start = i ? group[i - 1].end : start;
        group[i].end =
            i + 1 < count ? fmin(start + (end - start) * weight_so_far / weight, end) : end;
    }
}

/* Filtered samples take their time like the others, and only then go, so that they leave gaps. */
static void settle_slices(Timeline *timeline, Lane *lane)
{
    ARRAY_SORT_NEARLY_SORTED(&lane->slices, compare_starts);
    Slice *slices = lane->slices.at;
    const size_t count = lane->slices.count;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && slices[end].start == slices[first].start;)
            end++;
        share_time(&slices[first], end - first, end < count ? slices[end].start : INFINITY);
    }
    lane->slices.count = 0;
    for (size_t i = 0; i < count; i++) {
        Slice slice = slices[i];
        if (slice.node == NONE || slice.end <= slice.start)
            continue;
        const double weight = timeline->weighs_time ? slice.end - slice.start : slice.weight_before;
        slice.weight_before = lane->weight;
        lane->weight += weight;
        timeline->end = MAX(timeline->end, slice.end);
        slices[lane->slices.count++] = slice;
    }
}

void timeline_cut_slices(Timeline *timeline)
{
    timeline->start = INFINITY;
    timeline->end = -INFINITY;
    timeline->period = find_period(timeline);
    uint32_t *lane_of_thread = make_lanes(timeline);
    if (!cancel_requested())
        list_samples(timeline, lane_of_thread);
    free(lane_of_thread);
    for (size_t i = 0; i < timeline->lanes.count && !cancel_requested(); i++)
        settle_slices(timeline, &timeline->lanes.at[i]);
    timeline->end = MAX(timeline->end, nextafter(timeline->start + 1, INFINITY));
}
