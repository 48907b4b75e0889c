#include "model/combine/compare.h"

#include "model/combine/transfer.h"

/* Two formats may name one quantity differently, so only within a format does a name tell. */
static bool is_comparable(const Profile *profile, MetricId metric, const Profile *base,
                          MetricId base_metric)
{
    const Metric *new = &profile->metrics[metric];
    const Metric *old = &base->metrics[base_metric];
    const Text sampled = sampled_quantity(base, base_metric);
    return new->unit == old->unit &&
           (strcmp(new->format, old->format) != 0 || !sampled.length ||
            profile->metric_count == 1 || profile_find_metric(profile, sampled) != NONE);
}

/* A thread's name without the id at its end, which differs from run to run. */
static Text kind_of_thread(Text name)
{
    while (name.length && (is_digit(name.at[name.length - 1]) || name.at[name.length - 1] == '/'))
        name.length--;
    return name;
}

/* Gives each thread of the base the name of its counterpart, so that a filter or a row means both:
 * the same name, else the next unpaired thread of its kind, or the only one there is. */
static void pair_threads(Profile *profile, ThreadId first_of_base)
{
    Thread *threads = profile->threads.at;
    const ThreadId end = (ThreadId)profile->threads.count;
    if (first_of_base == 1 && end == 2)
        threads[1].name = threads[0].name;
    enum { IN_PROFILE = 1, IN_BASE = 2 };
    uint8_t *sides = NEW(uint8_t, dict_count(&profile->symbols->strings));
    for (ThreadId thread = 0; thread < end; thread++)
        sides[threads[thread].name] |= thread < first_of_base ? IN_PROFILE : IN_BASE;

    Dict kinds = {0};
    ThreadId *first_unpaired = ids_new(end);
    ThreadId *next_unpaired = ids_new(end);
    for (ThreadId thread = first_of_base; thread--;) {
        if (sides[threads[thread].name] != IN_PROFILE)
            continue;
        ThreadId *first =
            &first_unpaired[dict_intern(&kinds, kind_of_thread(thread_name(profile, thread)))];
        next_unpaired[thread] = *first;
        *first = thread;
    }
    for (ThreadId thread = first_of_base; thread < end; thread++) {
        const uint32_t kind = dict_find(&kinds, kind_of_thread(thread_name(profile, thread)));
        if (sides[threads[thread].name] != IN_BASE || kind == NONE || first_unpaired[kind] == NONE)
            continue;
        threads[thread].name = threads[first_unpaired[kind]].name;
        first_unpaired[kind] = next_unpaired[first_unpaired[kind]];
    }
    dict_free(&kinds);
    free(first_unpaired);
    free(next_unpaired);
    free(sides);
}

bool profile_compare(Profile *profile, const Profile *base, Error *error)
{
    if (profile->has_base)
        return error_set(error,
                         "the input has before and after counts of its own, so it takes no base");
    Transfer transfer = {.into = profile, .from = base, .as_base = true};
    bool is_shared[METRIC_LIMIT] = {false};
    MetricId first_shared = NONE;
    for (MetricId metric = 0; metric < base->metric_count; metric++) {
        const MetricId same = profile_find_metric(profile, metric_name(base, metric));
        transfer.columns[metric] = NONE;
        if (same != NONE && is_comparable(profile, same, base, metric)) {
            transfer.columns[metric] = profile_base_column(profile, same);
            is_shared[same] = true;
            first_shared = MIN(first_shared, same);
        }
    }
    if (first_shared == NONE)
        return error_set(error, "the base (%s) has no metric in common with the profile (%s)",
                         base->format, profile->format);
    if (!is_shared[profile_default_metric(profile)])
        profile->preferred_metric = first_shared;
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (!is_shared[metric])
            profile_warn(profile, "the base has no metric '%.*s', so all of it shows as new",
                         TEXT_ARGS(metric_name(profile, metric)));
    }
    matrix_grow(&profile->weights, 0, (size_t)profile->metric_count * 2);
    Matcher *matcher = matcher_new(profile->symbols, MATCH_VERSIONS);
    const ThreadId first_of_base = (ThreadId)profile->threads.count;
    transfer_all(&transfer, matcher);
    pair_threads(profile, first_of_base);
    matcher_free(matcher);
    profile->has_base = true;
    return true;
}
