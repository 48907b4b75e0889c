/* The libFuzzer target: loads bytes as a profile, checks that its figures add up, and exports it.
 * A first line "@ID" stands for --format ID; without one the format is detected. */
#include "parsers/load.h"
#include "model/tree/table.h"
#include "report/report.h"

#include <assert.h>
#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Sums of the same values in another order differ by rounding. */
static const double TOLERANCE = 1e-9;

static const Format *take_format(Text *bytes)
{
    Text rest = *bytes;
    if (!text_skip(&rest, "@"))
        return NULL;
    char *id = text_copy(text_take_until(&rest, '\n'));
    const Format *format = format_find(id);
    free(id);
    if (format)
        *bytes = rest;
    return format;
}

static void check_sums(const Table *table, MetricId metric)
{
    const Profile *profile = table->tree->profile;
    const double total = profile_total(profile, metric);
    const double slack = total * TOLERANCE;
    assert(isfinite(total) && total >= 0);
    assert(fabs(calltree_total(table->tree, ROOT, metric) - total) <= slack);
    double selves = 0;
    ARRAY_EACH (function, &table->functions) {
        const Cost cost = table_costs(table, *function)[metric];
        assert(cost.self >= 0 && cost.self <= cost.total + slack);
        assert(cost.total <= total + slack);
        selves += cost.self;
    }
    assert(fabs(selves - total) <= slack);
}

static void write_nowhere(const CallTree *tree, size_t choice)
{
    static Writer *const writers[] = {write_json, write_folded, write_speedscope, write_pprof,
                                      write_svg};
    FILE *out = fopen("/dev/null", "w");
    assert(out);
    writers[choice % COUNT_OF(writers)](out, tree, profile_default_metric(tree->profile));
    fclose(out);
}

static void examine(const Profile *profile, size_t choice)
{
    Error error = {0};
    CallTree *tree = calltree_new(profile, &(Query){0}, &error);
    assert(tree);
    Table *table = table_new(tree);
    for (MetricId metric = 0; metric < profile->metric_count; metric++)
        check_sums(table, metric);
    write_nowhere(tree, choice);
    table_free(table);
    calltree_free(tree);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text bytes = {(const char *)data, size};
    const Format *format = take_format(&bytes);
    Error error = {0};
    /* As the origin is no regular file, a perf.data never starts perf. */
    Origin origin = {.name = "fuzz", .fd = -1, .error = &error};
    Profile *profile = load_input(input_from_text(&origin, bytes), format);
    assert(!profile == (error.message != NULL));
    if (profile)
        examine(profile, size);
    profile_free(profile);
    error_clear(&error);
    return 0;
}
