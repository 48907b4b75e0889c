#include "support/heaps.h"

TEST(recordings_by_stack_and_by_type_have_the_sums_of_their_largest_census)
{
    const Profile *stacks = load_file("data/ghc-hp/stacks.hp");
    ck_assert_str_eq(stacks->format, "ghc-hp");
    ck_assert(!stacks->incomplete);
    ck_assert_double_eq(grand_total(stacks, "peak"), 18305504);
    ck_assert_uint_eq(profile_default_metric(stacks), metric_of(stacks, "live"));
    ck_assert_double_eq(grand_total(load_file("data/ghc-hp/types.hp"), "peak"), 18305544);
}

static const struct {
    const char *label, *stack;
} labels[] = {
    {"(12)insert/tally/main", "main;tally;insert"},
    {"(12)tally.\\/f", "f;tally.\\"},
    {"(12)</>/join//=/x", "x;/=;join;</>"},
    {"(12)scan/CAF:lv...", "CAF:lv...;scan"},
    {"(7)build,main", "build,main"},
    {"ghc-prim:GHC.Tuple.(,)", "ghc-prim:GHC.Tuple.(,)"},
    {"(,,)", "(,,)"},
    {"stg_ap_2_upd info", "stg_ap_2_upd info"},
};

TEST_EACH(only_cost_centres_are_split_into_stacks, COUNT_OF(labels))
{
    const Profile *profile = load_text(
        keep_string(string_format(HP_HEADER HP_CENSUS("0.1", "%s\t16\n"), labels[_i].label)));
    ck_assert_str_eq(stacks_of(profile, "peak"),
                     keep_string(string_format("%s 16\n", labels[_i].stack)));
}

TEST(stacks_that_were_cut_to_one_text_add_up)
{
    const Profile *profile = load_text(HP_HEADER HP_CENSUS("1", "(1)f/g...\t8\n(2)f/g...\t16\n"));
    ck_assert_str_eq(stacks_of(profile, "peak"), "g...;f 24\n");
    assert_contains(warnings_of(profile), "+RTS -L");
}

TEST(a_census_that_is_still_being_written_is_left_out)
{
    const Profile *profile =
        load_text(HP_HEADER HP_CENSUS("1", "a\t8\n") "BEGIN_SAMPLE 2\na\t800\nb\t9");
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "peak"), 8);
}

TEST(marks_are_passed_over_and_a_time_may_have_a_comma)
{
    const Profile *profile =
        load_text(HP_HEADER HP_CENSUS("0,5", "a\t8\n") "MARK 0,7\n" HP_CENSUS("2,0", ""));
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "live"), 6);
}

TEST(files_that_cannot_be_read_say_why)
{
    assert_contains(refusal_of(HP_HEADER HP_CENSUS("0", "")), "+RTS -i0.01");
    assert_contains(refusal_of(HP_HEADER HP_CENSUS("soon", "a 1\n")), "test:5: expected a time");
    assert_contains(refusal_of(HP_HEADER HP_CENSUS("0", "a -1\n")), "negative");
    assert_contains(refusal_of(HP_HEADER "BEGIN_SAMPLE 0\na 1\n" HP_CENSUS("1", "a 1\n")),
                    "before the last one has ended");
}
