#include "parsers/formats/pprof/pprof_labels.h"

#include <inttypes.h>
#include <math.h>

/* The sizes of each unit rise. */
static const struct {
    const char *name, *symbol;
    Unit unit;
    double scale;
} units[] = {
    {"nanosecond", "ns", UNIT_NANOSECONDS, 1},
    {"microsecond", "us", UNIT_NANOSECONDS, NANOSECONDS_PER_MICROSECOND},
    {"millisecond", "ms", UNIT_NANOSECONDS, NANOSECONDS_PER_MILLISECOND},
    {"second", "s", UNIT_NANOSECONDS, NANOSECONDS_PER_SECOND},
    {"hour", "hrs", UNIT_NANOSECONDS, 3600 * NANOSECONDS_PER_SECOND},
    {"byte", "B", UNIT_BYTES, 1},
    {"kilobyte", "kB", UNIT_BYTES, 0x1p10},
    {"megabyte", "MB", UNIT_BYTES, 0x1p20},
    {"gigabyte", "GB", UNIT_BYTES, 0x1p30},
    {"terabyte", "TB", UNIT_BYTES, 0x1p40},
    {"petabyte", "PB", UNIT_BYTES, 0x1p50},
    {"cycle", "cycles", UNIT_CYCLES, 1},
};

Unit pprof_unit(Text name, double *scale)
{
    Text singular = name;
    text_skip_suffix(&singular, "s");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text_is(singular, units[i].name) || text_is(name, units[i].symbol)) {
            *scale = units[i].scale;
            return units[i].unit;
        }
    }
    *scale = 1;
    return UNIT_COUNT;
}

/* A number without a unit has its key for one, as in Go's `bytes`. */
static Text unit_of(const PprofLabel *label)
{
    if (label->unit.length)
        return label->unit;
    const bool is_size = text_is(label->key, "request") || text_is(label->key, "alignment");
    return is_size ? text_of("bytes") : label->key;
}

/* As `pprof -tags` shows it: `48B`, `1.50kB`, `2s`. */
static void append_number(Buffer *value, const PprofLabel *label)
{
    double scale;
    const Unit unit = pprof_unit(unit_of(label), &scale);
    if (!label->number || (unit != UNIT_BYTES && unit != UNIT_NANOSECONDS)) {
        buffer_format(value, "%" PRId64, label->number);
        return;
    }
    const double amount = (double)label->number * scale;
    size_t best = 0;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (units[i].unit == unit && units[i].scale <= fabs(amount))
            best = i;
    }
    buffer_format(value, "%.2f", amount / units[best].scale);
    if (text_ends(buffer_text(value), ".00"))
        value->count -= strlen(".00");
    buffer_append(value, text_of(units[best].symbol));
}

/* `thread name`, `thread_name` or `thread.name`. */
static bool is_thread_name(Text key)
{
    return text_skip(&key, "thread") && text_is(text_after(key, 1), "name");
}

static int compare_labels(const void *left, const void *right)
{
    const PprofLabel *a = left, *b = right;
    int order = text_compare(a->key, b->key);
    if (!order)
        order = text_compare(a->text, b->text);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

/* Several values of one key become one, `a, b`, so that a key's values still add up to the whole.
 * In sorted order, a thread's name comes after any `thread`, and so replaces it. */
LabelSetId pprof_import_labels(Import *import, const PprofLabel *labels, size_t count)
{
    if (!count)
        return import->labels;
    PprofLabel *sorted = memcpy(NEW_UNSET(PprofLabel, count), labels, count * sizeof *labels);
    qsort(sorted, count, sizeof *sorted, compare_labels);
    Buffer value = {0};
    for (size_t i = 0; i < count; i++) {
        const PprofLabel *label = &sorted[i];
        if (!i || compare_labels(label, label - 1) != 0) {
            buffer_append(&value, text_of(value.count ? ", " : ""));
            if (label->text.length)
                buffer_append(&value, label->text);
            else
                append_number(&value, label);
        }
        if (i + 1 < count && text_equals(label->key, label[1].key))
            continue;
        import_label(import, is_thread_name(label->key) ? text_of("thread") : label->key,
                     buffer_text(&value));
        value.count = 0;
    }
    ARRAY_FREE(&value);
    free(sorted);
    return import->labels;
}
