#include "model/combine/heap_series.h"

#include "base/intmap.h"
#include "base/number.h"
#include "model/combine/merge.h"
#include "model/snapshot.h"

#include <assert.h>

typedef struct {
    Profile *sum;
    IdArray files;    /* The recordings, oldest first. */
    IdArray *records; /* By recording. */
    RecordId *newest; /* By record: the same in the newest file that has it. */
    bool has_dates;   /* That agree with their order. */
} Files;

static int compare_recordings(const void *left, const void *right, void *sum)
{
    const Recording *recordings = ((const Profile *)sum)->recordings.at;
    const Recording *a = &recordings[*(const uint32_t *)left];
    const Recording *b = &recordings[*(const uint32_t *)right];
    return a->sequence != b->sequence ? ORDER(a->sequence, b->sequence) : ORDER(a->date, b->date);
}

static const Recording *recording_at(const Files *files, size_t position)
{
    return &files->sum->recordings.at[files->files.at[position]];
}

/* False unless they are of one program, have the same metrics, and are in a known order. */
static bool order_files(Files *files)
{
    for (uint32_t file = 0; file < files->sum->recordings.count; file++)
        ARRAY_PUSH(&files->files, file);
    ARRAY_SORT(&files->files, compare_recordings, files->sum);
    files->has_dates = true;
    for (size_t i = 1; i < files->files.count; i++) {
        const Recording *earlier = recording_at(files, i - 1);
        const Recording *later = recording_at(files, i);
        const bool is_later = earlier->date > 0 && earlier->date < later->date;
        files->has_dates &= is_later;
        if ((!is_later && earlier->sequence == later->sequence) ||
            earlier->process != later->process || earlier->command != later->command ||
            earlier->metrics != later->metrics)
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

/* In a sum, a thread is called `FILE: THREAD`, or `FILE` if its file names none. */
static StringId own_thread(Profile *sum, LabelSetId set)
{
    const Text file = profile_text(sum, labels_value(&sum->labels, set, KEY_FILE));
    const Text thread = profile_text(sum, labels_value(&sum->labels, set, KEY_THREAD));
    return symbols_string(sum->symbols, text_after(thread, file.length + strlen(": ")));
}

/* The same in every file for one stack and its own labels, such as the size of its objects. */
static uint64_t key_of(Profile *sum, RecordId record)
{
    LabelSetId labels = sum->records.at[record].labels;
    labels = labels_with(&sum->labels, labels, (Label){KEY_THREAD, own_thread(sum, labels)});
    labels = labels_with(&sum->labels, labels, (Label){KEY_FILE, EMPTY_STRING});
    return pair_key(sum->records.at[record].trace, labels);
}

static void match_records(Files *files)
{
    IntMap newest = {0};
    for (size_t i = files->files.count; i--;) {
        ARRAY_EACH (record, &files->records[files->files.at[i]]) {
            RecordId *same = intmap_slot(&newest, key_of(files->sum, *record));
            *same = files->newest[*record] = *same != NONE ? *same : *record;
        }
    }
    intmap_free(&newest);
}

/* Within a process, what a stack has allocated never falls. Replicas are sampled apart, so between
 * them some stack's figure does. */
static bool allocations_only_rise(const Files *files)
{
    const Profile *sum = files->sum;
    const MetricId allocated = profile_find_metric(sum, text_of("alloc_space"));
    double *rises = NEW(double, sum->records.count);
    bool only_rise = allocated != NONE;
    for (size_t i = 1; only_rise && i < files->files.count; i++) {
        const IdArray *earlier = &files->records[files->files.at[i - 1]];
        const IdArray *later = &files->records[files->files.at[i]];
        ARRAY_EACH (record, later)
            rises[files->newest[*record]] += weights_get(&sum->weights, *record, allocated);
        ARRAY_EACH (record, earlier)
            rises[files->newest[*record]] -= weights_get(&sum->weights, *record, allocated);
        ARRAY_EACH (record, earlier)
            only_rise &= rises[files->newest[*record]] >= 0;
        ARRAY_EACH (record, later)
            rises[files->newest[*record]] = 0;
    }
    free(rises);
    return only_rise;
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
    Matrix *weights = &sum->weights.sides[SIDE_NEWER];
    const size_t count = files->files.count;
    for (size_t i = 0; i < count; i++) {
        ARRAY_EACH (record, &files->records[files->files.at[i]]) {
            census_hold(&census, files->newest[*record], matrix_get(weights, *record, in_use));
            if (i + 1 < count)
                memset(matrix_row(weights, *record, 0), 0, weights->width * sizeof(double));
        }
        const double seconds = files->has_dates
                                   ? recording_at(files, i)->date - recording_at(files, 0)->date
                                   : (double)i;
        census_commit(&census, &series, seconds * SERIES_TICKS);
    }
    census_free(&census);
    attach_series(sum, series, in_use);
    if (!files->has_dates)
        profile_warn(sum,
                     "the dumps have lost their files' times, so they are shown a second apart");
}

/* The heap is the process's, so no part of it belongs to one file. */
static void join_labels(Profile *sum, RecordId newest)
{
    StringId *values = NEW(StringId, labels_set_count(&sum->labels));
    for (LabelSetId set = 0; set < labels_set_count(&sum->labels); set++) {
        const StringId thread = own_thread(sum, set);
        values[set] = thread != EMPTY_STRING ? thread : record_label(sum, newest, KEY_FILE);
    }
    labels_replace_values(&sum->labels, KEY_THREAD, values);
    memset(values, 0, labels_set_count(&sum->labels) * sizeof *values);
    labels_replace_values(&sum->labels, KEY_FILE, values);
    free(values);
    ARRAY_EACH (recording, &sum->recordings)
        recording->is_part = true;
}

/* NONE unless the profile has just the metrics of a heap's snapshot: objects and bytes in use, and
 * maybe those allocated. */
static MetricId bytes_in_use(const Profile *profile)
{
    const uint32_t wanted = profile_find_metric(profile, text_of("alloc_space")) != NONE ? 4 : 2;
    return profile->metric_count == wanted && !profile->has_base
               ? profile_find_metric(profile, text_of("inuse_space"))
               : NONE;
}

bool heap_series_from_files(Profile *sum)
{
    const MetricId in_use = bytes_in_use(sum);
    if (sum->recordings.count < 2 || in_use == NONE)
        return false;
    Files files = {.sum = sum,
                   .records = NEW(IdArray, sum->recordings.count),
                   .newest = ids_new(sum->records.count)};
    bool is_series = order_files(&files) && list_records(&files);
    if (is_series) {
        match_records(&files);
        is_series = recording_at(&files, 0)->process || allocations_only_rise(&files);
    }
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
    ARRAY_EACH (weight, &newest->weights.sides[SIDE_NEWER].cells)
        *weight = 0;
    while (newest->warnings.count)
        free(ARRAY_POP(&newest->warnings));
    newest->recordings.count = newest->files_read = newest->routine_warnings = 0;
    newest->incomplete = false;
    if (!merger_add(history->merger, snapshot, NULL))
        return false;
    const MetricId in_use = profile_find_metric(newest, text_of("inuse_space"));
    for (RecordId record = 0; record < newest->records.count; record++)
        census_hold(&history->census, record, weights_get(&newest->weights, record, in_use));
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
