#include "model/series.h"

#include <math.h>

Series series_copy(const Series *series)
{
    Series copy = {
        .live = series->live,
        .peak = series->peak,
        .clock = series->clock,
        .has_samples = series->has_samples,
        .end = series->end,
        .stated_peak = series->stated_peak,
    };
    ARRAY_COPY(&copy.moments, &series->moments);
    ARRAY_COPY(&copy.records, &series->records);
    ARRAY_COPY(&copy.changes, &series->changes);
    return copy;
}

void series_free(Series *series)
{
    ARRAY_FREE(&series->moments);
    ARRAY_FREE(&series->records);
    ARRAY_FREE(&series->changes);
}

void series_add_moment(Series *series, double time)
{
    if (series->moments.count && time <= ARRAY_LAST(&series->moments).time)
        time = nextafter(fmax(ARRAY_LAST(&series->moments).time, 1), INFINITY);
    ARRAY_PUSH(&series->moments, (Moment){time, series->changes.count});
    series->end = fmax(series->end, time);
}

void series_scale_times(Series *series, double factor)
{
    ARRAY_EACH (moment, &series->moments)
        moment->time *= factor;
    series->end *= factor;
}

/* How many moments have come by this time. */
static size_t count_moments(const Series *series, double time)
{
    size_t count = 0;
    while (count < series->moments.count && series->moments.at[count].time <= time)
        count++;
    return count;
}

/* Adds the changes of the moments from `first` up to, but not including, `end`. */
static void apply_moments(const Series *series, size_t first, size_t end, double *levels)
{
    const size_t last = series_first_change(series, end);
    for (size_t i = series_first_change(series, first); i < last; i++)
        levels[series->records.at[i]] += series->changes.at[i];
}

static void add_column(Weights *weights, MetricId column, const double *levels, size_t count)
{
    for (size_t record = 0; record < count; record++)
        weights_add(weights, record, column, fmax(round(levels[record]), 0));
}

void series_weigh(const Series *series, Period period, size_t record_count, Weights *weights)
{
    if (period.from > series->end || period.to < 0)
        return;
    const double from = fmax(period.from, 0);
    const double to = fmin(period.to, series->end);
    const size_t first = count_moments(series, from);
    double *peaks = NEW(double, record_count);
    apply_moments(series, 0, first, peaks);
    double *means = memcpy(NEW_UNSET(double, record_count), peaks, record_count * sizeof *peaks);

    /* A change counts towards the mean for the part of the period that follows it. */
    double rise = 0;
    double highest = 0;
    size_t peak_end = first;
    size_t end = first;
    for (; end < series->moments.count && series->moments.at[end].time < period.to; end++) {
        const Moment moment = series->moments.at[end];
        const double part = (to - moment.time) / (to - from);
        for (size_t i = series_first_change(series, end); i < moment.end; i++) {
            means[series->records.at[i]] += series->changes.at[i] * part;
            rise += series->changes.at[i];
        }
        if (rise > highest) {
            highest = rise;
            peak_end = end + 1;
        }
    }
    if (series->stated_peak < end && series->stated_peak + 1 >= first)
        peak_end = series->stated_peak + 1;
    apply_moments(series, first, peak_end, peaks);
    add_column(weights, series->live, means, record_count);
    add_column(weights, series->peak, peaks, record_count);
    free(means);
    free(peaks);
}

void series_weigh_all(const Series *series, size_t record_count, Weights *weights)
{
    series_weigh(series, (Period){0, INFINITY}, record_count, weights);
}

void series_weigh_growth(const Series *series, Period period, size_t record_count, Weights *weights)
{
    double *growth = NEW(double, record_count);
    apply_moments(series, count_moments(series, period.from), count_moments(series, period.to),
                  growth);
    add_column(weights, series->live, growth, record_count);
    add_column(weights, series->peak, growth, record_count);
    free(growth);
}

void census_hold(HeapCensus *census, uint32_t record, double bytes)
{
    ARRAY_EXTEND(&census->levels, (size_t)record + 1, 0);
    if (census->levels.at[record].now == 0 && bytes > 0)
        ARRAY_PUSH(&census->held_now, record);
    census->levels.at[record].now += bytes;
}

void census_commit(HeapCensus *census, Series *series, double time)
{
    CensusLevel *levels = census->levels.at;
    ARRAY_EACH (record, &census->held_before) {
        if (levels[*record].now == 0) {
            series_change(series, *record, -levels[*record].before);
            levels[*record].before = 0;
        }
    }
    ARRAY_EACH (record, &census->held_now) {
        series_change(series, *record, levels[*record].now - levels[*record].before);
        levels[*record] = (CensusLevel){.before = levels[*record].now};
    }
    ARRAY_COPY(&census->held_before, &census->held_now);
    census->held_now.count = 0;
    series_add_moment(series, time);
}

void census_free(HeapCensus *census)
{
    ARRAY_FREE(&census->levels);
    ARRAY_FREE(&census->held_before);
    ARRAY_FREE(&census->held_now);
}
