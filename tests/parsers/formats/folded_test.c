#include "support/fixture.h"

TEST(repeated_and_unsorted_stacks_add_up)
{
    const Profile *profile = load_text("a;b;c 1\na;bc 2\na;b 4\nd 8\na;b;c 16\na;b;c;d 32\n");
    ck_assert_str_eq(profile->format, "folded");
    ck_assert_str_eq(stacks_of(profile, "samples"), "a;b 4\na;b;c 17\na;b;c;d 32\na;bc 2\nd 8\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(counts_may_be_fractional_and_names_hold_blanks)
{
    const Profile *profile = load_text("main;run (a.py:3) 1.25\nmain;worker 7 2\n");
    ck_assert_double_eq(self_of(profile, "run (a.py:3)", "samples"), 1.25);
    ck_assert_double_eq(self_of(profile, "worker 7", "samples"), 2);
}

TEST(an_empty_stack_still_counts)
{
    ck_assert_str_eq(stacks_of(load_text("a;b 1\n 4\n"), "samples"), "[no stack] 4\na;b 1\n");
}

TEST(comments_are_no_stacks_even_when_they_end_in_a_number)
{
    ck_assert_str_eq(stacks_of(load_text("# rate: 100\n#draw;b 1\n// 5\n"), "samples"),
                     "#draw;b 1\n");
}

TEST(other_lines_are_counted_and_reported)
{
    const Profile *profile = load_text("a;b 1\noops\na;c 1\nagain\n");
    assert_contains(warnings_of(profile), "skipped 2 lines that are not folded, first line 2");
    ck_assert(!profile->incomplete);
}

TEST(a_last_line_without_its_count_is_incomplete)
{
    ck_assert(load_text("a;b 1\na;c 2\na;d")->incomplete);
    ck_assert(!load_text("a;b 1\na;c 2")->incomplete);
}

TEST(two_counts_make_a_comparison)
{
    const Profile *profile = load_text("a;b 1 2\na;c 3 0\n");
    ck_assert(profile->has_base);
    ck_assert_double_eq(profile_total(profile, 0), 2);
    ck_assert_double_eq(profile_total(profile, profile_base_column(profile, 0)), 4);
}

TEST(a_negative_count_is_refused_with_its_line)
{
    ck_assert_str_eq(refusal_of("a;b 1\na;c -2\n"), "test:2: the value -2 is negative");
}

TEST(prose_that_ends_in_numbers_is_no_profile)
{
    assert_contains(refusal_of("Chapter 1\nIt was the year 1984\nand so on\nsee page 12\n"),
                    "not a profile");
}

TEST_EACH(an_export_reads_back_as_the_same_stacks, 20)
{
    Random random = random_seeded(_i);
    const char *stacks = stacks_of(load_text(random_folded(&random)), "samples");
    ck_assert_str_eq(stacks_of(load_text(stacks), "samples"), stacks);
}

TEST(a_title_that_ends_in_a_number_is_no_stack)
{
    ck_assert_str_eq(stacks_of(load_text("Run 12 took 5\n\na;b 1\nGC thread 2\n"), "samples"),
                     "GC thread 2\na;b 1\n");
}

TEST(a_line_that_may_be_a_comment_or_a_stack_is_reported)
{
    assert_contains(warnings_of(load_text("a;b 1\n#draw 7\na;c 1\n")), "skipped line 2");
}

TEST(a_first_stack_of_several_words_is_no_title)
{
    ck_assert_double_eq(
        grand_total(load_text("operator new 50\n# note\na;b 3\na;c 1\n"), "samples"), 54);
    ck_assert_double_eq(grand_total(load_text("VM Thread 50\n\na;b 3\n\na;c 1\n"), "samples"), 54);
}
