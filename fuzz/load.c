/* The libFuzzer target: loads bytes as a profile, checks that its figures add up, and exports it.
 * Then it does the same under filters, and merged and compared with the first half of the bytes.
 * A first line "@ID" stands for --format ID; without one the format is detected. */
#include "parsers/load.h"
#include "model/combine/compare.h"
#include "model/combine/merge.h"
#include "model/query/fit.h"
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

/* Only a query that selects may lose cost. */
static void check_sums(const Table *table, MetricId column, bool selects)
{
    const double whole = profile_total(table->tree->profile, column);
    const double total = calltree_total(table->tree, ROOT, column);
    const double slack = whole * TOLERANCE;
    assert(isfinite(whole) && total >= 0 && total <= whole + slack);
    assert(selects || total >= whole - slack);
    double selves = 0;
    ARRAY_EACH (function, &table->functions) {
        const Cost cost = table_costs(table, *function)[column];
        assert(cost.self >= 0 && cost.self <= cost.total + slack);
        assert(cost.total <= total + slack);
        selves += cost.self;
    }
    assert(fabs(selves - total) <= slack);
}

static void write_nowhere(const CallTree *tree, size_t choice)
{
    static Writer *const writers[] = {write_json,  write_folded, write_speedscope,
                                      write_pprof, write_svg,    write_markdown};
    FILE *out = fopen("/dev/null", "w");
    assert(out);
    writers[choice % COUNT_OF(writers)](
        out, &(Report){.tree = tree, .metric = profile_default_metric(tree->profile)});
    fclose(out);
}

static void examine(const Profile *profile, const Query *query, size_t choice)
{
    Error error = {0};
    CallTree *tree = calltree_new(profile, query, &error);
    assert(tree);
    bool selects = false;
    ARRAY_EACH (filter, &query->filters)
        selects |= filter_selects(filter);
    Table *table = table_new(tree);
    for (MetricId column = 0; column < tree->column_count; column++)
        check_sums(table, column, selects);
    write_nowhere(tree, choice);
    table_free(table);
    calltree_free(tree);
}

/* Takes the next of the choices that a number holds. */
static uint32_t choose(uint32_t *choices, size_t count)
{
    const uint32_t choice = *choices % (uint32_t)count;
    *choices /= (uint32_t)count;
    return choice;
}

static void examine_filtered(const Profile *profile, uint32_t choices)
{
    static const FilterKind kinds[] = {FILTER_FOCUS, FILTER_DROP, FILTER_HIDE, FILTER_ONLY};
    const double millisecond = 1e6;
    Query query = {0};
    const FilterKind kind = kinds[choose(&choices, COUNT_OF(kinds))];
    query_add_function(&query, kind, profile->symbols,
                       choose(&choices, symbols_count(profile->symbols)));
    query.grouping = (Grouping)choose(&choices, GROUPING_COUNT);
    query.flatten_recursion = choose(&choices, 2);
    query.merges_inlined = choose(&choices, 2);
    query.inverted = choose(&choices, 2);
    if (choose(&choices, 2) && profile_takes_range(profile))
        query_add_range(&query, 0, millisecond, "");
    examine(profile, &query, choices);
    query_free(&query);
}

static Profile *load(Text bytes, const Format *format)
{
    Error error = {0};
    /* As the origin has no descriptor, a perf.data never starts perf. */
    Origin origin = {.name = "fuzz", .fd = -1, .error = &error};
    Profile *profile = load_input(input_from_text(&origin, bytes), format);
    assert(!profile == (error.message != NULL));
    error_clear(&error);
    return profile;
}

static double sum_of_metrics(const Profile *profile)
{
    double sum = 0;
    for (MetricId metric = 0; metric < profile->metric_count; metric++)
        sum += profile_total(profile, metric);
    return sum;
}

static void examine_sum(const Profile *first, const Profile *second, uint32_t choices)
{
    Error error = {0};
    Profile *sum = profile_copy(first);
    Merger *merger = merger_new(sum);
    if (merger_add(merger, second, &error)) {
        const double expected = sum_of_metrics(first) + sum_of_metrics(second);
        assert(fabs(sum_of_metrics(sum) - expected) <= expected * TOLERANCE);
        if (sum->records.count)
            examine_filtered(sum, choices);
    }
    merger_free(merger);
    profile_free(sum);
    error_clear(&error);
}

static void examine_comparison(Profile *profile, Profile *base, uint32_t choices)
{
    Error error = {0};
    const double before = sum_of_metrics(profile);
    profile_trim_to_base(base, true);
    if (profile_compare(profile, base, &error)) {
        assert(sum_of_metrics(profile) == before);
        examine_filtered(profile, choices);
    }
    error_clear(&error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text bytes = {(const char *)data, size};
    const Format *format = take_format(&bytes);
    Profile *profile = load(bytes, format);
    if (!profile)
        return 0;
    const uint32_t choices = hash_bytes(data, size);
    examine(profile, &(Query){0}, size);
    examine_filtered(profile, choices);
    Profile *other = load(text_first(bytes, bytes.length / 2), format);
    other = other ? other : profile_copy(profile);
    examine_sum(other, profile, choices);
    examine_comparison(profile, other, choices);
    profile_free(other);
    profile_free(profile);
    return 0;
}
