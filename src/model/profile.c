#include "model/profile.h"

Profile *profile_new(void)
{
    Profile *profile = NEW(Profile, 1);
    profile->format = "";
    profile->preferred_metric = NONE;
    profile->symbols = symbols_new();
    stacks_init(&profile->stacks);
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
    ARRAY_FREE(&profile->threads);
    ARRAY_FREE(&profile->records);
    matrix_free(&profile->weights);
    ARRAY_FREE(&profile->samples);
    ARRAY_FREE(&profile->lines.places);
    hash_free(&profile->lines.index);
    matrix_free(&profile->lines.costs);
    ARRAY_FREE(&profile->graph.edges);
    matrix_free(&profile->graph.edge_costs);
    matrix_free(&profile->graph.totals);
    free(profile);
}

ThreadId profile_add_thread(Profile *profile, StringId name)
{
    ARRAY_PUSH(&profile->threads, (Thread){.name = name});
    return (ThreadId)profile->threads.count - 1;
}

static bool is_same_place(Place a, Place b)
{
    return a.function == b.function && a.file == b.file && a.line == b.line;
}

uint32_t profile_place(Profile *profile, Place place)
{
    LineCosts *lines = &profile->lines;
    if (lines->places.count && is_same_place(lines->places.at[lines->latest], place))
        return lines->latest;
    const uint32_t hash =
        hash_integer(pair_key(place.function, place.line ^ hash_integer(place.file)));
    HashProbe probe = hash_probe(&lines->index, hash);
    for (uint32_t row; (row = hash_next(&probe)) != NONE;) {
        if (is_same_place(lines->places.at[row], place))
            return lines->latest = row;
    }
    lines->latest = (uint32_t)lines->places.count;
    hash_insert(&lines->index, hash, lines->latest);
    ARRAY_PUSH(&lines->places, place);
    return lines->latest;
}

void profile_warn(Profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(&profile->warnings, string_vformat(format, arguments));
    va_end(arguments);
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
    return matrix_sum(&profile->weights, column);
}

static bool has_weight(const Profile *profile, MetricId metric)
{
    for (size_t record = 0; metric != NONE && record < profile->records.count; record++) {
        if (matrix_get(&profile->weights, record, metric) > 0)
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

FunctionId profile_idle_function(const Profile *profile)
{
    const StringId name = dict_find(&profile->symbols->strings, text_of("(idle)"));
    return symbols_find(profile->symbols, (Function){.name = name});
}

double *profile_busy_totals(const Profile *profile, MetricId metric, bool *has_idle)
{
    const FunctionId idle = profile_idle_function(profile);
    double *totals = NEW(double, profile->threads.count);
    for (size_t id = 0; id < profile->records.count; id++) {
        const Record record = profile->records.at[id];
        const bool in_base = profile->threads.at[record.thread].in_base;
        const MetricId column = in_base ? profile_base_column(profile, metric) : metric;
        if (stack_function(&profile->stacks, record.stack) == idle)
            *has_idle = true;
        else
            totals[record.thread] += matrix_get(&profile->weights, id, column);
    }
    return totals;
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
