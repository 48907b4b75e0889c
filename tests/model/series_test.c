#include "model/combine/compare.h"
#include "model/combine/merge.h"
#include "model/snapshot.h"
#include "support/heaps.h"

TEST_EACH(any_range_has_the_mean_and_the_peak_of_the_whole_snapshots, 40)
{
    Random random = random_seeded(_i);
    const Censuses censuses = random_censuses(&random);
    const Profile *profile = load_text(hp_of(&censuses));
    const uint32_t from = random_below(&random, CENSUS_COUNT - 1);
    const uint32_t to = from + 1 + random_below(&random, CENSUS_COUNT - 1 - from);
    const CallTree *tree = tree_of_range(profile, from, to, false);
    uint32_t peak = from;
    for (uint32_t second = from; second < to; second++)
        peak = census_total(&censuses, second) > census_total(&censuses, peak) ? second : peak;
    for (uint32_t site = 0; site < SITE_COUNT; site++) {
        double sum = 0;
        for (uint32_t second = from; second < to; second++)
            sum += censuses.bytes[second][site];
        ck_assert_double_eq_tol(held_by(tree, site_name(site), "live"), sum / (to - from), 0.501);
        ck_assert_double_eq(held_by(tree, site_name(site), "peak"), censuses.bytes[peak][site]);
    }
}

TEST_EACH(a_moment_is_its_snapshot_and_growth_is_the_gain_between_two, 20)
{
    Random random = random_seeded(_i);
    const Censuses censuses = random_censuses(&random);
    const Profile *profile = keep_profile(profile_snapshot(load_text(hp_of(&censuses))));
    const uint32_t second = random_below(&random, CENSUS_COUNT);
    const CallTree *moment = tree_of_range(profile, second, second, false);
    const CallTree *growth = tree_of_range(profile, 0, second, true);
    for (uint32_t site = 0; site < SITE_COUNT; site++) {
        const double bytes = censuses.bytes[second][site];
        ck_assert_double_eq(held_by(moment, site_name(site), "live"), bytes);
        ck_assert_double_eq(held_by(growth, site_name(site), "live"),
                            MAX(bytes - censuses.bytes[0][site], 0));
    }
}

TEST(only_changes_are_stored)
{
    const Profile *profile = load_text(HP_HEADER HP_CENSUS("0", "a 5\nb 1\n")
                                           HP_CENSUS("1", "b 1\na 5\n") HP_CENSUS("2", "a 5\n"));
    ck_assert_uint_eq(profile->heaps.at[0].moments.count, 3);
    ck_assert_uint_eq(profile->heaps.at[0].changes.count, 3);
}

TEST(nothing_is_live_after_the_run)
{
    const Profile *profile = load_text(HP_HEADER HP_CENSUS("0", "a 5\n") HP_CENSUS("1", "a 7\n"));
    ck_assert_double_eq(held_by(tree_of_range(profile, 2, 3, false), "a", "peak"), 0);
}

TEST(a_sum_keeps_each_run_and_a_comparison_keeps_the_sides_apart)
{
    Profile *sum = load_text(HP_HEADER HP_CENSUS("0", "a 5\n") HP_CENSUS("1", "a 7\n"));
    const Profile *other = load_text(HP_HEADER HP_CENSUS("0", "b 1\n") HP_CENSUS("1", "a 20\n"));
    Merger *merger = merger_new(sum);
    ck_assert(merger_add(merger, other, NULL));
    merger_free(merger);
    ck_assert_double_eq(held_by(tree_of_range(sum, 1, 1, false), "a", "live"), 27);

    ck_assert(profile_compare(sum, other, NULL));
    ck_assert_uint_eq(sum->heaps.count, 3);
    const Profile *newer = keep_profile(profile_copy(sum));
    ck_assert_double_eq(held_by(tree_of_range(newer, 1, 1, false), "a", "live"), 27);
}

TEST(a_snapshot_of_a_load_has_the_figures_so_far)
{
    Profile *profile = load_text(HP_HEADER HP_CENSUS("0", "a 5\n") HP_CENSUS("1", "a 7\n"));
    weights_free(&profile->weights);
    profile->heaps.at[0].is_loading = true;
    ck_assert_str_eq(stacks_of(keep_profile(profile_snapshot(profile)), "peak"), "a 7\n");
}
