#include "model/combine/heap_series.h"

#include "base/intmap.h"
#include "base/number.h"
#include "model/combine/merge.h"
#include "model/snapshot.h"

#include <assert.h>

/* The records of each file, and what they are in the newest. */
typedef struct {
    Profile *sum;
    IdArray files;    /* The recordings, oldest first. */
    IdArray *records; /* By recording. */
    RecordId *newest; /* By record. */
} Files;

static int compare_dates(const void *left, const void *right, void *sum)
{
    const Recording *recordings = ((const Profile *)sum)->recordings.at;
    return ORDER(recordings[*(const uint32_t *)left].date,
                 recordings[*(const uint32_t *)right].date);
}

static const Recording *recording_at(const Files *files, size_t position)
{
    return &files->sum->recordings.at[files->files.at[position]];
}

/* False unless they are of one program, have the same metrics, and each has a date of its own. */
static bool order_files(Files *files)
{
    for (uint32_t file = 0; file < files->sum->recordings.count; file++)
        ARRAY_PUSH(&files->files, file);
    ARRAY_SORT(&files->files, compare_dates, files->sum);
    for (size_t i = 1; i < files->files.count; i++) {
        const Recording *earlier = recording_at(files, i - 1);
        const Recording *later = recording_at(files, i);
        if (!(earlier->date > 0 && earlier->date < later->date) ||
            earlier->command != later->command || earlier->metrics != later->metrics)
            return false;
    }
    return true;
}

/* A sum has its files' records in the order of its recordings. */
static bool list_records(Files *files)
{
    const Profile *sum = files->sum;
    size_t file = 0;
    for (RecordId record = 0; record < sum->records.count; record++) {
        file += record &&
                record_label(sum, record, KEY_FILE) != record_label(sum, record - 1, KEY_FILE);
        if (file == sum->recordings.count)
            return false;
        ARRAY_PUSH(&files->records[file], record);
    }
    return file + 1 == sum->recordings.count;
}

/* The same in every file for one stack and its own labels, such as the size of its objects. */
static uint64_t key_of(Profile *sum, RecordId record)
{
    LabelSetId labels = sum->records.at[record].labels;
    labels = labels_with(&sum->labels, labels, (Label){KEY_FILE, EMPTY_STRING});
    labels = labels_with(&sum->labels, labels, (Label){KEY_THREAD, EMPTY_STRING});
    return pair_key(sum->records.at[record].trace, labels);
}

/* Within a process, what a stack has allocated never falls. Replicas are sampled apart, so between
 * them some stack's figure does. */
static bool match_records(Files *files, MetricId allocated)
{
    Profile *sum = files->sum;
    IntMap newest = {0};
    double *later = NEW(double, sum->records.count);
    double *current = NEW(double, sum->records.count);
    const IdArray *last = &files->records[ARRAY_LAST(&files->files)];
    ARRAY_EACH (record, last)
        *intmap_slot(&newest, key_of(sum, *record)) = *record;
    bool is_one_process = true;
    for (size_t i = files->files.count; is_one_process && i--;) {
        ARRAY_EACH (record, &files->records[files->files.at[i]]) {
            const RecordId same = files->newest[*record] =
                intmap_get(&newest, key_of(sum, *record));
            is_one_process &= same != NONE;
            if (same != NONE)
                current[same] += matrix_get(&sum->weights, *record, allocated);
        }
        ARRAY_EACH (record, last) {
            is_one_process &= i + 1 == files->files.count || current[*record] <= later[*record];
            later[*record] = current[*record];
            current[*record] = 0;
        }
    }
    free(later);
    free(current);
    intmap_free(&newest);
    return is_one_process;
}

static MetricId add_level_metric(Profile *sum, const char *name, MetricId like)
{
    sum->metrics[sum->metric_count] = sum->metrics[like];
    sum->metrics[sum->metric_count].name = symbols_string(sum->symbols, text_of(name));
    ARRAY_EACH (recording, &sum->recordings)
        recording->metrics |= metric_bit(sum->metric_count);
    return sum->metric_count++;
}

/* Takes over a series that has only its moments so far. */
static void attach_series(Profile *profile, Series series, MetricId in_use)
{
    series.peak = add_level_metric(profile, "peak", in_use);
    series.live = add_level_metric(profile, "live", in_use);
    series.stated_peak = NONE;
    /* The newest snapshot counts for as long as the others do on average. */
    series.end += share_of(series.end, (double)series.moments.count - 1);
    series_weigh_all(&series, profile->records.count, &profile->weights);
    ARRAY_PUSH(&profile->heaps, series);
}

static void add_series(Files *files, MetricId in_use)
{
    Profile *sum = files->sum;
    Series series = {0};
    HeapCensus census = {0};
    const size_t count = files->files.count;
    for (size_t i = 0; i < count; i++) {
        ARRAY_EACH (record, &files->records[files->files.at[i]]) {
            census_hold(&census, files->newest[*record],
                        matrix_get(&sum->weights, *record, in_use));
            if (i + 1 < count)
                memset(matrix_row(&sum->weights, *record, 0), 0,
                       sum->weights.width * sizeof(double));
        }
        const double seconds = recording_at(files, i)->date - recording_at(files, 0)->date;
        census_commit(&census, &series, seconds * SERIES_TICKS);
    }
    census_free(&census);
    attach_series(sum, series, in_use);
}

/* The heap is the process's, so no part of it belongs to one file. */
static void join_labels(Profile *sum, RecordId newest)
{
    StringId *values = NEW(StringId, labels_set_count(&sum->labels));
    labels_replace_values(&sum->labels, KEY_FILE, values);
    for (LabelSetId set = 0; set < labels_set_count(&sum->labels); set++)
        values[set] = record_label(sum, newest, KEY_THREAD);
    labels_replace_values(&sum->labels, KEY_THREAD, values);
    free(values);
    ARRAY_EACH (recording, &sum->recordings)
        recording->is_part = true;
}

/* NONE unless the profile has just the metrics of Go's heap: objects and bytes, allocated and in
 * use. */
static MetricId bytes_in_use(const Profile *profile)
{
    enum { GO_HEAP_METRICS = 4 };
    return profile->metric_count == GO_HEAP_METRICS && !profile->has_base
               ? profile_find_metric(profile, text_of("inuse_space"))
               : NONE;
}

bool heap_series_from_files(Profile *sum)
{
    const MetricId in_use = bytes_in_use(sum);
    const MetricId allocated = profile_find_metric(sum, text_of("alloc_space"));
    if (sum->recordings.count < 2 || in_use == NONE || allocated == NONE)
        return false;
    Files files = {.sum = sum,
                   .records = NEW(IdArray, sum->recordings.count),
                   .newest = ids_new(sum->records.count)};
    const bool is_series =
        order_files(&files) && list_records(&files) && match_records(&files, allocated);
    if (is_series) {
        add_series(&files, in_use);
        join_labels(sum, files.records[ARRAY_LAST(&files.files)].at[0]);
    }
    for (size_t file = 0; file < sum->recordings.count; file++)
        ARRAY_FREE(&files.records[file]);
    free(files.records);
    free(files.newest);
    ARRAY_FREE(&files.files);
    return is_series;
}

struct HeapHistory {
    Profile *newest; /* With the records of all earlier snapshots too, which weigh nothing. */
    Merger *merger;
    Series series;
    HeapCensus census;
    double start;
};

HeapHistory *heap_history_new(void)
{
    HeapHistory *history = NEW(HeapHistory, 1);
    history->newest = profile_new();
    history->merger = merger_new(history->newest);
    return history;
}

void heap_history_free(HeapHistory *history)
{
    if (!history)
        return;
    merger_free(history->merger);
    profile_free(history->newest);
    series_free(&history->series);
    census_free(&history->census);
    free(history);
}

/* A history keeps at most this many moments, which is more than a screen has columns. */
enum { MOST_MOMENTS = 512 };

static size_t highest_moment(const Series *series)
{
    size_t highest = 0;
    double level = 0, peak = 0;
    for (size_t moment = 0, change = 0; moment < series->moments.count; moment++) {
        while (change < series->moments.at[moment].end)
            level += series->changes.at[change++];
        highest = level > peak ? moment : highest;
        peak = MAX(peak, level);
    }
    return highest;
}

/* Leaves about half of the moments, evenly spaced, and the highest and the last. */
static void thin_out(HeapHistory *history)
{
    Series old = history->series;
    census_free(&history->census);
    history->series = (Series){0};
    history->census = (HeapCensus){0};
    const size_t highest = highest_moment(&old);
    const double spacing = ARRAY_LAST(&old.moments).time / (MOST_MOMENTS / 2.0);
    double *levels = NEW(double, history->newest->records.count);
    double due = 0;
    for (size_t moment = 0, change = 0; moment < old.moments.count; moment++) {
        for (; change < old.moments.at[moment].end; change++)
            levels[old.records.at[change]] += old.changes.at[change];
        const double time = old.moments.at[moment].time;
        if (time < due && moment != highest && moment + 1 < old.moments.count)
            continue;
        for (RecordId record = 0; record < history->newest->records.count; record++)
            census_hold(&history->census, record, levels[record]);
        census_commit(&history->census, &history->series, time);
        /* The peak must not seem to last longer than it did. */
        due = moment == highest ? time : time + spacing;
    }
    free(levels);
    series_free(&old);
}

bool heap_history_add(HeapHistory *history, const Profile *snapshot, double time)
{
    if (bytes_in_use(snapshot) == NONE || snapshot->recordings.count != 1)
        return false;
    Profile *newest = history->newest;
    ARRAY_EACH (weight, &newest->weights.cells)
        *weight = 0;
    while (newest->warnings.count)
        free(ARRAY_POP(&newest->warnings));
    newest->recordings.count = newest->files_read = newest->routine_warnings = 0;
    newest->incomplete = false;
    if (!merger_add(history->merger, snapshot, NULL))
        return false;
    const MetricId in_use = profile_find_metric(newest, text_of("inuse_space"));
    for (RecordId record = 0; record < newest->records.count; record++)
        census_hold(&history->census, record, matrix_get(&newest->weights, record, in_use));
    if (!history->series.moments.count)
        history->start = time;
    census_commit(&history->census, &history->series, time - history->start);
    if (history->series.moments.count > MOST_MOMENTS)
        thin_out(history);
    return true;
}

Profile *heap_history_profile(const HeapHistory *history)
{
    assert(history->series.moments.count);
    Profile *snapshot = profile_snapshot(history->newest);
    attach_series(snapshot, series_copy(&history->series),
                  profile_find_metric(snapshot, text_of("inuse_space")));
    /* A snapshot lacks the indexes that taking a base needs. */
    Profile *profile = profile_copy(snapshot);
    profile_free(snapshot);
    return profile;
}
