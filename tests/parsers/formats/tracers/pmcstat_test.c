#include "support/fixture.h"

TEST(callers_are_turned_into_stacks_for_each_counter)
{
    const Profile *profile = load_file("data/written/pmcstat/kiln.txt");
    ck_assert_str_eq(profile->format, "pmcstat");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_str_eq(stacks_of(profile, "inst_retired.any"),
                     "exp 50\nmain;diffuse_heat 300\nmain;diffuse_heat;exp 500\n"
                     "main;mix_glaze;exp 150\n");
    ck_assert_str_eq(stacks_of(profile, "llc-misses"), "main;diffuse_heat 40\n");
    ck_assert_str_eq(function_module(profile->symbols, function_of(profile, "mix_glaze")).at,
                     "/usr/local/bin/kiln");
}

TEST(an_excerpt_is_incomplete)
{
    const Profile *profile = load_text("@ cycles [10 samples]\n\n60.00%  [6]  f @ a\n");
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "cycles"), 6);
}

TEST(callers_that_exceed_their_callee_are_reported)
{
    const Profile *profile = load_text("@ cycles [6 samples]\n100.0%  [6]  f\n 100.0%  [9]  g\n");
    assert_contains(warnings_of(profile), "the rows beneath f add up to more than it has");
    ck_assert_str_eq(stacks_of(profile, "cycles"), "g;f 6\n");
}
