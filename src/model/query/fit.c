#include "model/query/fit.h"

#include "model/query/select.h"

static bool has_key(const Profile *profile, const char *wanted, Error *error)
{
    const Labels *labels = &profile->labels;
    Dict keys = {0};
    for (LabelSetId set = 0; set < labels_set_count(labels); set++) {
        for (size_t i = 0; i < labels_size(labels, set); i++)
            dict_intern(&keys, profile_text(profile, labels_at(labels, set, i).key));
    }
    const bool is_found = dict_find(&keys, text_of(wanted)) != NONE;
    if (!is_found) {
        Buffer names = {0};
        ARRAY_EACH (key, &keys.texts)
            buffer_format(&names, "%s%s", names.count ? ", " : "", key->at);
        error_set(error, "this profile has no label '%s'; choose from %s", wanted,
                  buffer_string(&names));
        ARRAY_FREE(&names);
    }
    dict_free(&keys);
    return is_found;
}

bool profile_takes_range(const Profile *profile)
{
    return !profile->runs.all.count && select_untimed_metrics(profile) != UINT64_MAX;
}

static bool refuse_range(const Profile *profile, Error *error)
{
    if (profile->runs.all.count)
        return error_set(error, "the means of runs have no times, so they take no --range");
    if (profile->samples.count || profile_heap(profile, profile_default_metric(profile)))
        return error_set(error, "the base has no times, so the comparison takes no --range");
    return error_set(error, "this %s profile has no times, so it takes no --range",
                     profile->format);
}

bool query_fits(const Query *query, const Profile *profile, Error *error)
{
    ARRAY_EACH (filter, &query->filters) {
        if (filter->key && !has_key(profile, filter->key, error))
            return false;
    }
    if (query_find(query, FILTER_RANGE) != NONE && !profile_takes_range(profile))
        return refuse_range(profile, error);
    if (query->grouping == GROUP_BY_LINE && !profile_has_lines(profile))
        return error_set(error, "this %s profile has no source lines to group by", profile->format);
    return true;
}
