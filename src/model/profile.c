#include "model/profile.h"

Profile *profile_new(void)
{
    Profile *profile = NEW(Profile, 1);
    profile->format = "";
    profile->preferred_metric = NONE;
    profile->symbols = symbols_new();
    stacks_init(&profile->stacks);
    labels_init(&profile->labels);
    locations_init(&profile->locations);
    return profile;
}

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    ARRAY_EACH (warning, &profile->warnings)
        free(*warning);
    ARRAY_FREE(&profile->warnings);
    dict_free(&profile->files);
    symbols_free(profile->symbols);
    stacks_free(&profile->stacks);
    ARRAY_FREE(&profile->recordings);
    labels_free(&profile->labels);
    ARRAY_FREE(&profile->record_of_trace);
    hash_free(&profile->record_index);
    ARRAY_FREE(&profile->records);
    weights_free(&profile->weights);
    runs_free(&profile->runs);
    samples_free(&profile->samples);
    samples_free(&profile->base_samples);
    ARRAY_EACH (heap, &profile->heaps)
        series_free(heap);
    ARRAY_FREE(&profile->heaps);
    locations_free(&profile->locations);
    line_costs_free(&profile->lines);
    ARRAY_FREE(&profile->graph.edges);
    matrix_free(&profile->graph.edge_costs);
    matrix_free(&profile->graph.totals);
    free(profile);
}

RecordId profile_indexed_record(Profile *profile, HashIndex *index, Record record)
{
    HashProbe probe = hash_probe(index, record_hash(record));
    for (RecordId id; (id = hash_next(&probe)) != NONE;) {
        if (record_equals(profile->records.at[id], record))
            return id;
    }
    const RecordId added = profile_add_record(profile, record);
    hash_insert_probed(index, &probe, added);
    return added;
}

void profile_warn(Profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(&profile->warnings, string_vformat(format, arguments));
    va_end(arguments);
}

void profile_weigh_samples(Profile *profile)
{
    if (!profile->has_unweighed_samples)
        return;
    profile->has_unweighed_samples = false;
    matrix_grow(&profile->weights.sides[SIDE_NEWER], profile->records.count, profile->metric_count);
    SAMPLES_EACH (sample, &profile->samples)
        sample_weigh(sample, &profile->weights.sides[SIDE_NEWER]);
}

MetricId profile_find_metric(const Profile *profile, Text name)
{
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (text_equals(metric_name(profile, metric), name))
            return metric;
    }
    return NONE;
}

double profile_total(const Profile *profile, MetricId column)
{
    return weights_sum(&profile->weights, column);
}

static bool has_weight(const Profile *profile, MetricId metric)
{
    for (size_t record = 0; metric != NONE && record < profile->records.count; record++) {
        if (weights_get(&profile->weights, record, metric) > 0)
            return true;
    }
    return false;
}

MetricId profile_default_metric(const Profile *profile)
{
    if (has_weight(profile, profile->preferred_metric))
        return profile->preferred_metric;
    const MetricId time = profile_find_metric(profile, text_of("time"));
    if (has_weight(profile, time))
        return time;
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (has_weight(profile, metric))
            return metric;
    }
    return 0;
}

ProfileSize profile_size(const Profile *profile)
{
    return (ProfileSize){
        .functions = symbols_count(profile->symbols),
        .stacks = profile->stacks.all.count,
        .records = profile->records.count,
        .locations = profile->locations.all.count,
        .lines = profile->lines.lines.count,
        .edges = profile->graph.edges.count,
    };
}

void profile_start_base(Profile *profile, RecordId first_record)
{
    profile->has_base = true;
    profile->weights.base_column = profile_base_column(profile, 0);
    profile->weights.first_record[SIDE_BASE] = first_record;
}

/* In any of a side's columns, which start at `first`. */
static bool has_cost(const Profile *profile, const Matrix *figures, size_t row, MetricId first)
{
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (matrix_get(figures, row, first + metric) > 0)
            return true;
    }
    return false;
}

bool is_only_in_base(const Profile *profile, const Matrix *figures, size_t row)
{
    return profile->has_base && !has_cost(profile, figures, row, 0) &&
           has_cost(profile, figures, row, profile_base_column(profile, 0));
}

bool record_is_only_in_base(const Profile *profile, RecordId record)
{
    const Weights *weights = &profile->weights;
    return profile->has_base && !has_cost(profile, &weights->sides[SIDE_NEWER], record, 0) &&
           has_cost(profile, &weights->sides[SIDE_BASE], weights_row(weights, SIDE_BASE, record),
                    0);
}

double profile_start(const Profile *profile)
{
    double start = profile->samples.earliest;
    ARRAY_EACH (heap, &profile->heaps)
        start = heap->has_samples ? MIN(start, 0) : start;
    return start;
}

const Series *profile_heap(const Profile *profile, MetricId metric)
{
    const Series *first = NULL;
    ARRAY_EACH (heap, &profile->heaps) {
        if (heap->live == metric || heap->peak == metric)
            return heap;
        if (!first && heap->live < profile->metric_count)
            first = heap;
    }
    return first;
}

bool profile_has_lines(const Profile *profile)
{
    ARRAY_EACH (location, &profile->locations.all) {
        if (location->line)
            return true;
    }
    return profile->lines.lines.count > 0;
}

static int compare_keys(const void *left, const void *right, void *profile)
{
    const StringId a = *(const StringId *)left;
    const StringId b = *(const StringId *)right;
    const int order = ORDER(a != KEY_THREAD, b != KEY_THREAD);
    return order ? order : text_compare(profile_text(profile, a), profile_text(profile, b));
}

IdArray profile_label_keys(const Profile *profile, IdSlice sets)
{
    IdArray keys = {0};
    bool *is_listed = NEW(bool, dict_count(&profile->symbols->strings));
    for (const LabelSetId *set = sets.at; set && set < sets.at + sets.count; set++) {
        for (size_t i = 0; i < labels_size(&profile->labels, *set); i++) {
            const StringId key = labels_at(&profile->labels, *set, i).key;
            if (!is_listed[key])
                ARRAY_PUSH(&keys, key);
            is_listed[key] = true;
        }
    }
    free(is_listed);
    ARRAY_SORT(&keys, compare_keys, profile);
    return keys;
}

static bool varies(const Labels *labels, const IdArray *sets, StringId key)
{
    ARRAY_EACH (set, sets) {
        if (labels_value(labels, *set, key) != labels_value(labels, sets->at[0], key))
            return true;
    }
    return false;
}

/* In order of first use. */
static IdArray used_label_sets(const Profile *profile)
{
    bool *is_used = NEW(bool, labels_set_count(&profile->labels));
    IdArray sets = {0};
    ARRAY_EACH (record, &profile->records) {
        if (!is_used[record->labels]) {
            is_used[record->labels] = true;
            ARRAY_PUSH(&sets, record->labels);
        }
    }
    free(is_used);
    return sets;
}

IdArray profile_varying_keys(const Profile *profile)
{
    IdArray sets = used_label_sets(profile);
    IdArray keys = profile_label_keys(profile, ids_slice(&sets));
    size_t count = 0;
    ARRAY_EACH (key, &keys) {
        if (varies(&profile->labels, &sets, *key))
            keys.at[count++] = *key;
    }
    keys.count = count;
    ARRAY_FREE(&sets);
    return keys;
}

IdArray profile_label_values(const Profile *profile, StringId key)
{
    IdArray values = {0};
    bool *is_listed = NEW(bool, dict_count(&profile->symbols->strings));
    is_listed[EMPTY_STRING] = true;
    IdArray sets = used_label_sets(profile);
    ARRAY_EACH (set, &sets) {
        const StringId value = labels_value(&profile->labels, *set, key);
        if (!is_listed[value])
            ARRAY_PUSH(&values, value);
        is_listed[value] = true;
    }
    free(is_listed);
    ARRAY_FREE(&sets);
    return values;
}

const char *unit_name(Unit unit)
{
    static const char *const names[] = {
        [UNIT_NANOSECONDS] = "nanoseconds",
        [UNIT_BYTES] = "bytes",
        [UNIT_CYCLES] = "cycles",
        [UNIT_COUNT] = "count",
    };
    return names[unit];
}
