#include "model/metric_lookup.h"

/* The letters that perf-list(1) allows after an event. */
static bool is_modifiers(Text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!text_find_char(text_of("ukhIGHpPSDWebR"), text.at[i]))
            return false;
    }
    return true;
}

/* A term that says how to sample, and not what to count. */
static bool is_sampling_term(Text term)
{
    static const char *const keys[] = {"freq",       "period",    "call-graph",
                                       "stack-size", "max-stack", "time"};
    const Text key = text_take_until(&term, '=');
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (text_is(key, keys[i]))
            return true;
    }
    return !key.length;
}

/* Removes `:MODIFIERS`, and returns them. */
static Text take_modifiers(Text *event)
{
    const char *colon = text_find_last_char(*event, ':');
    const Text modifiers = colon ? text_between(colon + 1, text_end(*event)) : (Text){0};
    if (!colon || !is_modifiers(modifiers))
        return (Text){0};
    *event = text_between(event->at, colon);
    return modifiers;
}

static bool is_kernel_only(Text modifiers)
{
    return text_find_char(modifiers, 'k') && !text_find_char(modifiers, 'u');
}

/* One spelling for all of an event's. perf adds `u` by itself when it may not see the kernel, so
 * only a count of the kernel alone is another event. */
static Text plain_event(Buffer *plain, Text name)
{
    plain->count = 0;
    bool kernel_only = is_kernel_only(take_modifiers(&name));
    Text rest = name;
    const Text first = text_take_until(&rest, '/');
    Text terms = text_take_until(&rest, '/');
    if (!is_modifiers(rest))
        return buffer_set(plain, name);
    kernel_only |= is_kernel_only(rest);
    if (!terms.length || !text_is(first, "cpu"))
        buffer_format(plain, "%.*s/", TEXT_ARGS(first));
    while (terms.length) {
        Text term = text_take_until(&terms, ',');
        kernel_only |= is_kernel_only(take_modifiers(&term));
        if (!is_sampling_term(term))
            buffer_format(plain, "%.*s/", TEXT_ARGS(term));
    }
    if (text_is(buffer_text(plain), "cpu-cycles/"))
        buffer_set(plain, text_of("cycles/"));
    if (kernel_only)
        ARRAY_PUSH(plain, 'k');
    return buffer_text(plain);
}

MetricId metric_lookup(const Profile *profile, Text name)
{
    MetricId found = profile_find_metric(profile, name);
    if (found != NONE)
        return found;
    Buffer wanted = {0};
    Buffer each = {0};
    plain_event(&wanted, name);
    size_t count = 0;
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (text_equals(plain_event(&each, metric_name(profile, metric)), buffer_text(&wanted))) {
            found = metric;
            count++;
        }
    }
    ARRAY_FREE(&wanted);
    ARRAY_FREE(&each);
    return count == 1 ? found : NONE;
}

/* A profile's further counts of samples have names of their own, which tell them apart. */
MetricId metric_sampled_by(const Profile *profile, MetricId metric)
{
    MetricId first_count = NONE;
    MetricId first_other = NONE;
    for (MetricId each = profile->metric_count; each--;)
        *(profile->metrics[each].kind == METRIC_SAMPLES ? &first_count : &first_other) = each;
    return metric == first_count && !profile->metrics[metric].variant ? first_other : NONE;
}
