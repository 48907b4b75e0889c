#include "model/tree/timeline_slices.h"

#include "base/sort.h"

#include <math.h>

/* The length of an event that has none, such as an allocation, and of a lone sample. */
static const double instant_nanoseconds = 1e6;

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
    const Sample **latest = NEW(const Sample *, dict_count(&profile->symbols->strings));
    ARRAY(double) gaps = {0};
    size_t next_probe = 0;
    for (size_t i = 0; i < timeline->sample_count; i++) {
        const Sample *sample = &profile->samples.at[i];
        if (!is_of_metric(timeline, sample))
            continue;
        const Sample **previous = &latest[record_label(profile, sample->record, KEY_THREAD)];
        if (i >= next_probe && *previous && sample->start > (*previous)->start) {
            ARRAY_PUSH(&gaps, sample->start - (*previous)->start);
            next_probe = i + timeline->sample_count / PROBES;
        }
        *previous = sample;
    }
    ARRAY_SORT(&gaps, compare_gaps, NULL);
    const double median = gaps.count ? gaps.at[(gaps.count - 1) / 2] : instant_nanoseconds;
    ARRAY_FREE(&gaps);
    free(latest);
    return median;
}

double timeline_find_period(const Timeline *timeline)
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

/* Until the slices are settled, `weight_before` holds a slice's own weight. */
static void list_samples(Timeline *timeline)
{
    const Profile *profile = timeline->profile;
    timeline->slices.count = 0;
    for (size_t i = 0; i < timeline->sample_count; i++) {
        const Sample *sample = &profile->samples.at[i];
        if (!is_of_metric(timeline, sample) ||
            record_label(profile, sample->record, KEY_THREAD) != timeline->thread ||
            (sample->measured && sample->duration == 0))
            continue;
        const double weight = sample->metric == timeline->metric ? sample->amount : 1;
        /* Times since 1970 are so coarse in a double that a short length would vanish. */
        const double end =
            fmax(sample->start + length_of(timeline, sample), nextafter(sample->start, INFINITY));
        if (weight > 0)
            ARRAY_PUSH(&timeline->slices, (Slice){.start = sample->start,
                                                  .end = end,
                                                  .weight_before = weight,
                                                  .node = timeline->slots.places.at[sample->record],
                                                  .is_measured = sample->measured});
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
void timeline_cut_slices(Timeline *timeline)
{
    list_samples(timeline);
    ARRAY_SORT_NEARLY_SORTED(&timeline->slices, compare_starts);
    Slice *slices = timeline->slices.at;
    const size_t count = timeline->slices.count;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && slices[end].start == slices[first].start;)
            end++;
        share_time(&slices[first], end - first, end < count ? slices[end].start : INFINITY);
    }
    timeline->slices.count = 0;
    timeline->weight = 0;
    for (size_t i = 0; i < count; i++) {
        Slice slice = slices[i];
        if (slice.node == NONE || slice.end <= slice.start)
            continue;
        const double weight = timeline->weighs_time ? slice.end - slice.start : slice.weight_before;
        slice.weight_before = timeline->weight;
        timeline->weight += weight;
        timeline->end = MAX(timeline->end, slice.end);
        slices[timeline->slices.count++] = slice;
    }
}
