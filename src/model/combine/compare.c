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

static int compare_versions(const void *a, const void *b, void *profile)
{
    return strverscmp(profile_text(profile, *(const StringId *)a).at,
                      profile_text(profile, *(const StringId *)b).at);
}

/* The values that the other profile lacks, in the order of their numbers. */
static IdArray unshared_values(const Profile *profile, const IdArray *values, const Profile *other,
                               const IdArray *other_values)
{
    Dict names = {0};
    ARRAY_EACH (value, other_values)
        dict_intern(&names, profile_text(other, *value));
    IdArray unshared = {0};
    ARRAY_EACH (value, values) {
        if (dict_find(&names, profile_text(profile, *value)) == NONE)
            ARRAY_PUSH(&unshared, *value);
    }
    dict_free(&names);
    ARRAY_SORT(&unshared, compare_versions, profile);
    return unshared;
}

/* Gives each thread or file of the base the name of its counterpart, so that a filter or a row
 * means both: the same name, else the next unpaired one of its kind, or the only one there is. */
static void pair_values(const Profile *profile, const Profile *base, StringId key, StringId *paired)
{
    IdArray all_new = profile_label_values(profile, key);
    IdArray all_old = profile_label_values(base, key);
    if (all_new.count == 1 && all_old.count == 1)
        paired[all_old.at[0]] = all_new.at[0];
    IdArray new = unshared_values(profile, &all_new, base, &all_old);
    IdArray old = unshared_values(base, &all_old, profile, &all_new);
    Dict kinds = {0};
    uint32_t *first_unpaired = ids_new(new.count);
    uint32_t *next_unpaired = ids_new(new.count);
    for (uint32_t i = (uint32_t) new.count; i--;) {
        const Text kind = kind_of_thread(profile_text(profile, new.at[i]));
        uint32_t *first = &first_unpaired[dict_intern(&kinds, kind)];
        next_unpaired[i] = *first;
        *first = i;
    }
    ARRAY_EACH (value, &old) {
        const uint32_t kind = dict_find(&kinds, kind_of_thread(profile_text(base, *value)));
        if (kind == NONE || first_unpaired[kind] == NONE)
            continue;
        paired[*value] = new.at[first_unpaired[kind]];
        first_unpaired[kind] = next_unpaired[first_unpaired[kind]];
    }
    dict_free(&kinds);
    free(first_unpaired);
    free(next_unpaired);
    ARRAY_FREE(&all_new);
    ARRAY_FREE(&all_old);
    ARRAY_FREE(&new);
    ARRAY_FREE(&old);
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
    StringId *paired = NEW(StringId, dict_count(&base->symbols->strings));
    pair_values(profile, base, KEY_THREAD, paired);
    pair_values(profile, base, KEY_FILE, paired);
    transfer.label_values = paired;
    transfer_all(&transfer, matcher);
    free(paired);
    matcher_free(matcher);
    profile->has_base = true;
    return true;
}
