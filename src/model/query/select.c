#include "model/query/select.h"

#include <math.h>

static void keep_stacks(IdArray *places, const Stacks *stacks, const bool *matched, bool keep)
{
    bool *passes = NEW(bool, stacks->all.count);
    for (StackId stack = 1; stack < stacks->all.count; stack++)
        passes[stack] =
            passes[stack_parent(stacks, stack)] || matched[stack_function(stacks, stack)];
    ARRAY_EACH (stack, places) {
        if (*stack != NONE && passes[*stack] != keep)
            *stack = NONE;
    }
    free(passes);
}

bool select_stacks(IdArray *places, const Profile *profile, const Query *query, Error *error)
{
    ARRAY_EACH (filter, &query->filters) {
        if (filter->key || (filter->kind != FILTER_FOCUS && filter->kind != FILTER_DROP))
            continue;
        bool *matched = filter_match_functions(filter, profile->symbols, error);
        if (!matched)
            return false;
        keep_stacks(places, &profile->stacks, matched, filter->kind == FILTER_FOCUS);
        free(matched);
    }
    return true;
}

static bool selects_labels(const Query *query, const Filter *filter)
{
    return filter->key && filter_selects(filter) && query_applies(query, filter);
}

bool *select_label_sets(const Profile *profile, const Query *query, const char *ignored_key)
{
    const uint32_t count = labels_set_count(&profile->labels);
    bool *is_kept = memset(NEW_UNSET(bool, count), true, count);
    ARRAY_EACH (filter, &query->filters) {
        if (!selects_labels(query, filter) ||
            (filter->kind == FILTER_LABEL && ignored_key && strcmp(filter->key, ignored_key) == 0))
            continue;
        bool *matched = filter_match_labels(filter, profile);
        for (LabelSetId set = 0; set < count; set++)
            is_kept[set] &= matched[set] != (filter->kind == FILTER_DROP);
        free(matched);
    }
    return is_kept;
}

void select_labels(IdArray *places, const Profile *profile, const Query *query)
{
    bool *is_kept = select_label_sets(profile, query, NULL);
    if (memchr(is_kept, false, labels_set_count(&profile->labels))) {
        for (size_t record = 0; record < places->count; record++) {
            if (!is_kept[profile->records.at[record].labels])
                places->at[record] = NONE;
        }
    }
    free(is_kept);
}

/* A sample that accrued evenly gives the part that overlaps; any other counts where it starts. */
static double amount_within(const Sample *sample, double from, double to)
{
    const double end = sample->start + sample->duration;
    if (!sample->measured || sample->duration == 0)
        return sample->start >= from && sample->start < to ? sample->amount : 0;
    if (sample->start >= from && end <= to)
        return sample->amount;
    const double overlap = fmax(fmin(end, to) - fmax(sample->start, from), 0);
    return round(sample->amount * overlap / sample->duration);
}

static void weigh_heaps(const Profile *profile, const Filter *range, Weights *weights, bool *inside)
{
    ARRAY_EACH (heap, &profile->heaps) {
        (range->is_growth ? series_weigh_growth : series_weigh)(
            heap, (Period){range->from, range->to}, profile->records.count, weights);
        for (size_t record = 0; record < profile->records.count; record++)
            inside[record] |= weights_get(weights, record, heap->live) > 0 ||
                              weights_get(weights, record, heap->peak) > 0;
    }
}

static void weigh_sample(const Sample *sample, Period period, Weights *weights, bool *inside)
{
    const bool starts_inside = sample->start >= period.from && sample->start < period.to;
    const double amount = amount_within(sample, period.from, period.to);
    weights_add(weights, sample->record, sample->metric, amount);
    if (starts_inside && sample->counter != NO_COUNTER)
        weights_add(weights, sample->record, sample->counter, 1);
    inside[sample->record] |= starts_inside || amount > 0;
}

bool select_range(IdArray *places, const Profile *profile, const Query *query, Weights *weights)
{
    const uint32_t index = query_find(query, FILTER_RANGE);
    if (index == NONE)
        return false;
    const Filter *range = &query->filters.at[index];
    const double start = profile_start(profile);
    *weights = weights_like(&profile->weights);
    bool *inside = NEW(bool, profile->records.count);
    SAMPLES_EACH (sample, &profile->samples)
        weigh_sample(sample, (Period){start + range->from, start + range->to}, weights, inside);
    SAMPLES_EACH (sample, &profile->base_samples)
        weigh_sample(sample, (Period){range->from, range->to}, weights, inside);
    weigh_heaps(profile, range, weights, inside);
    for (size_t record = 0; record < places->count; record++) {
        if (!inside[record])
            places->at[record] = NONE;
    }
    free(inside);
    return true;
}

uint64_t select_untimed_metrics(const Profile *profile)
{
    bool is_timed[NO_COUNTER + 1] = {0}; /* By column. */
    SAMPLES_EACH (sample, &profile->samples)
        is_timed[sample->metric] = is_timed[sample->counter] = true;
    SAMPLES_EACH (sample, &profile->base_samples)
        is_timed[sample->metric] = is_timed[sample->counter] = true;
    ARRAY_EACH (heap, &profile->heaps)
        is_timed[heap->live] = is_timed[heap->peak] = true;
    uint64_t untimed = UINT64_MAX;
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (is_timed[metric] &&
            (!profile->has_base || is_timed[profile_base_column(profile, metric)]))
            untimed &= ~metric_bit(metric);
    }
    return untimed;
}
