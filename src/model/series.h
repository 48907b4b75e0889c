/* A heap's levels over time. A Sample is a flow, which adds up; a level holds from one moment until
 * the next. Only what changed is stored, so a record that stands still costs nothing. */
#ifndef MODEL_SERIES_H
#define MODEL_SERIES_H

#include "model/weights.h"

#include <stdbool.h>

/* What a series counts its time in. */
typedef enum { SERIES_SECONDS, SERIES_INSTRUCTIONS, SERIES_BYTES } SeriesClock;

/* Times are in billionths of the clock's unit, so seconds become nanoseconds as everywhere else. */
#define SERIES_TICKS 1e9

typedef struct {
    double time; /* From the start of the run. No two moments have the same. */
    size_t end;  /* Its changes lie between the previous moment's end and this. */
} Moment;

/* The heap of one run. */
typedef struct {
    MetricId live, peak; /* The columns that it fills. */
    SeriesClock clock;
    bool has_samples; /* The run has samples too, whose times count from the same start. */
    bool is_loading;  /* The profile's weights lack it so far. */
    double end;       /* The last level holds until this time. */
    /* The moment that the profiler calls the peak, or NONE for the highest. */
    uint32_t stated_peak;
    ARRAY(Moment) moments;
    /* The changes, in two arrays since a struct would be a quarter padding. */
    IdArray records;
    ARRAY(double) changes;
} Series;

/* A stretch of time that includes `from` but not `to`; one moment when the two are equal. */
typedef struct {
    double from, to;
} Period;

Series series_copy(const Series *series);
void series_free(Series *series);

/* Changes a record's level at the next moment. */
static inline void series_change(Series *series, uint32_t record, double bytes)
{
    if (bytes != 0) {
        ARRAY_PUSH(&series->records, record);
        ARRAY_PUSH(&series->changes, bytes);
    }
}

/* Ends a moment's changes. A time that is no later than the last one is put just after it. */
void series_add_moment(Series *series, double time);
/* Multiplies all its times by a factor above 0. */
void series_scale_times(Series *series, double factor);

static inline size_t series_first_change(const Series *series, size_t moment)
{
    return moment ? series->moments.at[moment - 1].end : 0;
}

/* Adds each record's figures to `weights`: its mean level over the period as `live`, and its level
 * at the period's highest point as `peak`. */
void series_weigh(const Series *series, Period period, size_t record_count, Weights *weights);
/* The same for all of its time. */
void series_weigh_all(const Series *series, size_t record_count, Weights *weights);
/* Adds, to both columns, what each record holds at `to` beyond what it held at `from`. */
void series_weigh_growth(const Series *series, Period period, size_t record_count,
                         Weights *weights);

typedef struct {
    double before, now;
} CensusLevel;

/* Turns whole snapshots into changes. Starts zeroed. */
typedef struct {
    ARRAY(CensusLevel) levels; /* By record. */
    IdArray held_before, held_now;
} HeapCensus;

/* Adds to what a record holds in the snapshot that is being taken. */
void census_hold(HeapCensus *census, uint32_t record, double bytes);
/* Makes the snapshot a moment of the series. A record that it did not name holds nothing. */
void census_commit(HeapCensus *census, Series *series, double time);
void census_free(HeapCensus *census);

/* What a record held in the last snapshot. */
static inline double census_level(const HeapCensus *census, uint32_t record)
{
    return record < census->levels.count ? census->levels.at[record].before : 0;
}

#endif
