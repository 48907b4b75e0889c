#include "model/combine/compare.h"
#include "model/combine/merge.h"
#include "support/sketch.h"

enum { SAMPLES = 20, MOST_FRAMES = 5, FUNCTIONS = 4, LINES = 3, TENANTS = 3, MOST_WEIGHT = 100 };

static FunctionId random_function(Import *import, Random *random)
{
    const char name = (char)('a' + random_below(random, FUNCTIONS));
    return import_symbol(import, (Text){&name, 1}, text_of("app"), text_of("app.c"), 1);
}

/* Traces with inlined calls under a label, and lines that are stated beside a stack. */
static void add_random_costs(Import *import, int seed)
{
    Random random = random_seeded(seed);
    const MetricId time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    for (int sample = 0; sample < SAMPLES; sample++) {
        const char tenant = (char)('x' + random_below(&random, TENANTS));
        import_label(import, text_of("tenant"), (Text){&tenant, 1});
        LocationId frames[MOST_FRAMES];
        const size_t depth = 1 + random_below(&random, MOST_FRAMES);
        for (size_t i = 0; i < depth; i++) {
            Location location = {.function = random_function(import, &random)};
            location.line = 1 + random_below(&random, LINES);
            location.inlined_into = i && random_below(&random, 2) ? frames[i - 1] : NO_LOCATION;
            frames[i] = import_location(import, location);
        }
        const double weight = 1 + random_below(&random, MOST_WEIGHT);
        import_add_traced(import, import_trace(import, (IdSlice){frames, depth}), time, weight);

        const FunctionId stated =
            import_symbol(import, text_of("z"), text_of(""), text_of("z.c"), 1);
        import_add(import, import_call(import, ROOT, stated), time, weight);
        const Place place = {stated, import_string(import, text_of("z.c")),
                             1 + random_below(&random, LINES), ROOT};
        import_line_cost(import, place, time, weight);
    }
}

static Profile *random_profile(int first_seed, int last_seed)
{
    Error error = {0};
    Origin origin = {.name = "test", .fd = -1, .error = &error};
    Input *input = input_from_text(&origin, text_of(""));
    Import import;
    import_start(&import, input, "random", NULL);
    for (int seed = first_seed; seed <= last_seed; seed++)
        add_random_costs(&import, seed);
    Profile *profile = keep_profile(import_finish(&import));
    input_free(input);
    return profile;
}

static void assert_same_details(const Profile *actual, const Profile *expected)
{
    ck_assert_str_eq(stacks_of(actual, "time"), stacks_of(expected, "time"));
    ck_assert_str_eq(label_totals_of(actual, "tenant", "time"),
                     label_totals_of(expected, "tenant", "time"));
    static const char *const names[] = {"a", "b", "c", "d", "z"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_str_eq(lines_of(actual, names[i], "time"), lines_of(expected, names[i], "time"));
}

TEST_EACH(a_sum_has_the_labels_and_lines_of_one_file_with_both, 20)
{
    Profile *sum = random_profile(_i, _i);
    Merger *merger = merger_new(sum);
    ck_assert(merger_add(merger, random_profile(_i + 1, _i + 1), NULL));
    merger_free(merger);
    assert_same_details(sum, random_profile(_i, _i + 1));
}

TEST_EACH(each_side_of_a_comparison_keeps_its_labels_and_lines, 20)
{
    Profile *profile = random_profile(_i, _i);
    Profile *base = random_profile(_i + 1, _i + 1);
    profile_trim_to_base(base, false);
    ck_assert(profile_compare(profile, base, NULL));
    assert_same_details(keep_profile(profile_copy(profile)), random_profile(_i, _i));

    /* The helpers take a metric by its name, so the base's column becomes a second metric. */
    Matrix *newer = &profile->weights.sides[SIDE_NEWER];
    for (RecordId record = 0; record < profile->records.count; record++)
        matrix_add(newer, record, 1, weights_get(&profile->weights, record, 1));
    matrix_free(&profile->weights.sides[SIDE_BASE]);
    profile->weights.base_column = 0;
    profile->has_base = false;
    profile->metrics[profile->metric_count++] = profile->metrics[0];
    profile->metrics[0].name = symbols_string(profile->symbols, text_of("newer"));
    assert_same_details(profile, random_profile(_i + 1, _i + 1));
}
