#include "support/fixture.h"

TEST(self_seconds_add_up_along_the_tree)
{
    const Profile *profile = load_file("data/written/vtune/kiln.csv");
    ck_assert_str_eq(profile->format, "vtune");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "time"), 3200125e3);
    ck_assert_double_eq(total_of(profile, "kiln::fire<double, 3>", "time"), 2430125e3);
    assert_contains(stacks_of(profile, "time"), "\n_start;main;stack_pots;exp 300000000\n");
    ck_assert_str_eq(function_module(profile->symbols, function_of(profile, "exp")).at,
                     "libm.so.6");
}

TEST(only_self_columns_that_add_up_become_metrics)
{
    const Profile *profile =
        load_text("Function Stack;CPU Time:Total;CPU Time:Self;CPU Time:Spin Time:Self;"
                  "CPI Rate:Self;Clockticks:Self\n"
                  "Total;100,0;0;0;0;0\n"
                  "\" f \"\"x\"\"\";100,0;0,5;0,1;1,2;900\n");
    ck_assert_uint_eq(profile->metric_count, 2);
    ck_assert_str_eq(stacks_of(profile, "time"), "f \"x\" 500000000\n");
    ck_assert_double_eq(grand_total(profile, "cycles"), 900);
}

TEST(a_row_cut_inside_its_value_is_left_out)
{
    const Profile *profile = load_text("Function Stack,CPU Time:Self,Module\nf,1,a\n g,12");
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "time"), 1e9);
}

TEST(percentages_alone_are_refused)
{
    assert_contains(refusal_of("Function Stack,CPU Time:Total\nTotal,100\n"), "no column of self");
}
