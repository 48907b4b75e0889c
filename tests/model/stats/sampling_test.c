#include "model/stats/sampling.h"
#include "support/fixture.h"

TEST(each_event_has_the_cost_of_its_own_samples)
{
    const Profile *profile = load_text("app 1 1.0: 100 cycles:\n\t1 f (app)\n\n"
                                       "app 1 1.1: 100 cycles:\n\t1 f (app)\n\n"
                                       "app 1 1.2: 100 cycles:\n\t1 f (app)\n\n"
                                       "app 1 1.3: 60 cache-misses:\n\t1 f (app)\n\n");
    ck_assert_double_eq(sample_cost(profile, metric_of(profile, "cycles")), 100);
    ck_assert_double_eq(sample_cost(profile, metric_of(profile, "cache-misses")), 60);
}
