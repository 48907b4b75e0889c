#include "model/coarsen.h"
#include "support/fixture.h"

static const char *stacks_between(const Profile *profile, const char *metric, double from,
                                  double to)
{
    Query query = {0};
    query_add_range(&query, from * 1e9, to * 1e9, "range");
    const char *stacks = stacks_of_tree(tree_of(profile, &query), metric_of(profile, metric));
    query_free(&query);
    return stacks;
}

TEST_EACH(totals_and_recent_ranges_stay_as_they_were, 4)
{
    enum { SECONDS = 200, KEPT = 10, FUNCTIONS = 5, METRICS = 2 };
    Random random = random_seeded(_i);
    Buffer text = {0};
    for (int second = 1; second <= SECONDS; second++)
        buffer_format(&text, "app 1 %d.0: %u cpu-clock:\n\t1 f%u (app)\n\n", second,
                      1 + random_below(&random, 1000), random_below(&random, FUNCTIONS));
    Profile *profile = load_text(buffer_string(&text));
    ARRAY_FREE(&text);
    const char *metric = _i % 2 ? "samples" : "cpu-clock";
    const char *whole = stacks_of(profile, metric);
    const char *recent = stacks_between(profile, metric, SECONDS - KEPT, INFINITY);

    ck_assert_double_eq(profile_coarsen(profile, SECONDS * 1e9), 0);
    profile_coarsen(profile, SECONDS / 2.0 * 1e9);
    ck_assert_double_eq(profile_coarsen(profile, KEPT * 1e9), (SECONDS - 1 - KEPT) * 1e9);
    ck_assert_uint_le(profile->samples.count, KEPT + 1 + FUNCTIONS * METRICS);
    ck_assert_str_eq(stacks_between(profile, metric, 0, INFINITY), whole);
    ck_assert_str_eq(stacks_between(profile, metric, SECONDS - KEPT, INFINITY), recent);
}
