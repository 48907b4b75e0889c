#include "model/samples.h"

ALWAYS_INLINE void put(char **at, const void *field, size_t size)
{
    memcpy(*at, field, size);
    *at += size;
}

/* It cannot be predicted which fields repeat, so each is written and then kept or not. */
ALWAYS_INLINE void put_if(char **at, const void *field, size_t size, bool is_kept)
{
    memcpy(*at, field, size);
    *at += is_kept * size;
}

ALWAYS_INLINE NumberForm put_number(char **at, double number, double previous)
{
    const float step = (float)(number - previous);
    if (previous + step != number) {
        put(at, &number, sizeof number);
        return NUMBER_WHOLE;
    }
    put_if(at, &step, sizeof step, step != 0);
    return step != 0 ? NUMBER_STEP : NUMBER_SAME;
}

void samples_add(Samples *samples, const Sample *sample)
{
    const Sample *last = &samples->last;
    Buffer *packed = &samples->packed;
    ARRAY_RESERVE(packed, packed->count + 1 + sizeof *sample);
    char *first = packed->at + packed->count, *at = first + 1;
    unsigned forms = sample->record != samples->new_record ? HAS_RECORD : 0;
    put_if(&at, &sample->record, sizeof sample->record, forms);
    samples->new_record = MAX(samples->new_record, sample->record + 1);
    forms |= put_number(&at, sample->start, last->start) << START_SHIFT;
    forms |= put_number(&at, sample->duration, last->duration) << DURATION_SHIFT;
    forms |= put_number(&at, sample->amount, last->amount) << AMOUNT_SHIFT;
    if (sample->metric != last->metric || sample->counter != last->counter ||
        sample->measured != last->measured) {
        forms |= HAS_METRICS;
        put(&at, &sample->metric, sizeof sample->metric);
        put(&at, &sample->counter, sizeof sample->counter);
        put(&at, &sample->measured, sizeof sample->measured);
    }
    *first = (char)forms;
    packed->count = (size_t)(at - packed->at);
    samples->earliest = samples->count ? MIN(samples->earliest, sample->start) : sample->start;
    samples->latest = samples->count ? MAX(samples->latest, sample->start) : sample->start;
    samples->last = *sample;
    samples->count++;
}

Samples samples_copy(const Samples *samples)
{
    Samples copy = *samples;
    ARRAY_DETACH(&copy.packed);
    return copy;
}

void samples_free(Samples *samples)
{
    ARRAY_FREE(&samples->packed);
    *samples = (Samples){0};
}
