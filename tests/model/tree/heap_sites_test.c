#include "model/combine/merge.h"
#include "model/tree/heap_sites.h"
#include "support/heaps.h"

static void release_sites(void *sites)
{
    heap_sites_free(sites);
}

static const HeapSites *sites_of(const CallTree *tree)
{
    return keep(heap_sites_new(tree, 0), release_sites);
}

TEST_EACH(a_site_has_the_sum_of_its_runs_at_every_moment, 20)
{
    Random random = random_seeded(_i);
    const Censuses runs[] = {random_censuses(&random), random_censuses(&random)};
    Profile *sum = load_text(hp_of(&runs[0]));
    Merger *merger = merger_new(sum);
    ck_assert(merger_add(merger, load_text(hp_of(&runs[1])), NULL));
    merger_free(merger);
    const Levels *levels = &sites_of(tree_of(sum, NULL))->levels;
    for (uint32_t second = 0; second < CENSUS_COUNT; second++) {
        const uint32_t moment = levels_moment(levels, (second + 0.5) * SERIES_TICKS);
        ck_assert_double_eq(levels->totals.at[moment],
                            census_total(&runs[0], second) + census_total(&runs[1], second));
        for (uint32_t site = 0; site < SITE_COUNT; site++)
            ck_assert_double_eq(levels_at(levels, function_of(sum, site_name(site)), moment),
                                runs[0].bytes[second][site] + runs[1].bytes[second][site]);
    }
}

TEST_EACH(hidden_sites_become_their_caller, 10)
{
    Random random = random_seeded(_i);
    const Censuses censuses = random_censuses(&random);
    const Profile *profile = load_text(hp_of(&censuses));
    Query query = {0};
    ck_assert(query_add_pattern(&query, FILTER_ONLY, "main", PATTERN_FORGIVING, NULL));
    const HeapSites *heap = sites_of(tree_of(profile, &query));
    query_free(&query);
    ck_assert_uint_eq(heap->sites.count, 1);
    ck_assert_uint_eq(heap->sites.at[0].function, function_of(profile, "main"));
    ck_assert_double_eq(heap->sites.at[0].peak, grand_total(profile, "peak"));
}

TEST(the_leak_is_found_though_it_is_not_at_the_peak_and_is_freed_at_exit)
{
    const Profile *profile = load_file("data/heaptrack/gateway.heaptrack.zst");
    ck_assert_double_eq(self_of(profile, "open_session", "peak"), 0);
    ck_assert_double_eq(self_of(profile, "open_session", "leaked"), 0);
    const HeapSites *heap = sites_of(tree_of(profile, NULL));
    ck_assert_uint_eq(heap->growing_count, 1);
    ck_assert_uint_eq(heap->sites.at[0].function, function_of(profile, "open_session"));
    ck_assert_double_eq(heap->sites.at[0].peak, 400 * 4104);
    ck_assert_uint_eq(heap->sites.at[1].function, function_of(profile, "load_config"));
}

TEST(what_the_standard_library_allocates_is_held_by_its_caller)
{
    const Profile *profile = load_text(
        HP_HEADER HP_CENSUS("1", "(1)std::allocate/std::grow/keep/main\t8\n(2)std::alone\t4\n"));
    const HeapSites *heap = sites_of(tree_of(profile, NULL));
    ck_assert_uint_eq(heap->sites.at[0].function, function_of(profile, "keep"));
    ck_assert_uint_eq(heap->sites.at[1].function, function_of(profile, "std::alone"));
}

TEST(the_few_trees_of_massif_are_enough)
{
    const Profile *profile = load_file("data/massif/orders.massif");
    const HeapSites *heap = sites_of(tree_of(profile, NULL));
    ck_assert_uint_eq(heap->sites.at[0].function,
                      function_of(profile, "shop::print_receipt(unsigned long)"));
    ck_assert_double_gt(heap->sites.at[0].growth.bytes, 0);
}
