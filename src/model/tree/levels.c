#include "model/tree/levels.h"

#include "base/heap.h"

#include <assert.h>
#include <math.h>

/* Gives each site room for a step at every change of its records. */
static void make_room(Levels *levels, const Profile *profile, MetricId column,
                      const uint32_t *site_of_record, size_t site_count)
{
    size_t *counts = NEW(size_t, profile->records.count);
    ARRAY_EACH (heap, &profile->heaps) {
        for (size_t i = 0; heap->live == column && i < heap->records.count; i++)
            counts[heap->records.at[i]]++;
    }
    levels->starts = NEW(size_t, site_count);
    levels->ends = NEW(size_t, site_count);
    for (size_t record = 0; record < profile->records.count; record++) {
        if (site_of_record[record] != NONE)
            levels->ends[site_of_record[record]] += counts[record];
    }
    size_t total = 0;
    for (size_t site = 0; site < site_count; site++) {
        levels->starts[site] = total;
        total += levels->ends[site];
        levels->ends[site] = levels->starts[site];
    }
    levels->step_moments = NEW_UNSET(uint32_t, total);
    levels->step_levels = NEW_UNSET(double, total);
    free(counts);
}

static void add_moment(Levels *levels, const Series *heap, size_t index,
                       const uint32_t *site_of_record)
{
    double total = ARRAY_LAST(&levels->totals);
    if (heap->moments.at[index].time > ARRAY_LAST(&levels->times)) {
        ARRAY_PUSH(&levels->times, heap->moments.at[index].time);
        ARRAY_PUSH(&levels->totals, total);
    }
    const uint32_t moment = (uint32_t)levels->times.count - 1;
    for (size_t i = series_first_change(heap, index); i < heap->moments.at[index].end; i++) {
        const uint32_t site = site_of_record[heap->records.at[i]];
        if (site == NONE)
            continue;
        size_t end = levels->ends[site];
        const bool is_first = end == levels->starts[site];
        const double level = is_first ? 0 : levels->step_levels[end - 1];
        end += is_first || levels->step_moments[end - 1] != moment;
        levels->step_moments[end - 1] = moment;
        levels->step_levels[end - 1] = level + heap->changes.at[i];
        levels->ends[site] = end;
        total += heap->changes.at[i];
    }
    ARRAY_LAST(&levels->totals) = total;
}

Levels levels_new(const Profile *profile, MetricId column, const uint32_t *site_of_record,
                  size_t site_count)
{
    Levels levels = {0};
    Heap due = {0}; /* The runs, with the earliest next moment on top. */
    for (uint32_t run = 0; run < profile->heaps.count; run++) {
        const Series *heap = &profile->heaps.at[run];
        if (heap->live == column && heap->moments.count) {
            heap_push(&due, -heap->moments.at[0].time, run);
            levels.end = fmax(levels.end, heap->end);
        }
    }
    if (!due.count)
        return levels;
    make_room(&levels, profile, column, site_of_record, site_count);
    ARRAY_PUSH(&levels.times, 0);
    ARRAY_PUSH(&levels.totals, 0);
    size_t *next = NEW(size_t, profile->heaps.count);
    while (due.count) {
        const uint32_t run = heap_pop(&due).id;
        const Series *heap = &profile->heaps.at[run];
        add_moment(&levels, heap, next[run]++, site_of_record);
        if (next[run] < heap->moments.count)
            heap_push(&due, -heap->moments.at[next[run]].time, run);
    }
    free(next);
    ARRAY_FREE(&due);
    return levels;
}

void levels_free(Levels *levels)
{
    ARRAY_FREE(&levels->times);
    ARRAY_FREE(&levels->totals);
    free(levels->starts);
    free(levels->ends);
    free(levels->step_moments);
    free(levels->step_levels);
}

uint32_t levels_moment(const Levels *levels, double time)
{
    assert(levels->times.count);
    size_t low = 0;
    for (size_t high = levels->times.count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(levels->times.at[middle] <= time ? &low : &high) = middle;
    }
    return (uint32_t)low;
}

uint32_t levels_highest(const Levels *levels, Period period)
{
    uint32_t highest = levels_moment(levels, period.from);
    for (uint32_t moment = highest + 1;
         moment < levels->times.count && levels->times.at[moment] < period.to; moment++) {
        if (levels->totals.at[moment] > levels->totals.at[highest])
            highest = moment;
    }
    return highest;
}

/* The site's first step after a moment, or the end of its steps. */
static size_t step_after(const Levels *levels, uint32_t site, uint32_t moment)
{
    size_t low = levels->starts[site];
    for (size_t high = levels->ends[site]; low < high;) {
        const size_t middle = (low + high) / 2;
        if (levels->step_moments[middle] <= moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double levels_at(const Levels *levels, uint32_t site, uint32_t moment)
{
    const size_t step = step_after(levels, site, moment);
    return step > levels->starts[site] ? levels->step_levels[step - 1] : 0;
}

uint32_t levels_site_highest(const Levels *levels, uint32_t site, Period period)
{
    uint32_t highest = levels_moment(levels, period.from);
    double level = levels_at(levels, site, highest);
    for (size_t step = step_after(levels, site, highest);
         step < levels->ends[site] && levels->times.at[levels->step_moments[step]] < period.to;
         step++) {
        if (levels->step_levels[step] > level) {
            level = levels->step_levels[step];
            highest = levels->step_moments[step];
        }
    }
    return highest;
}
