#include "support/fixture.h"

#define FRAMES "              app`work+0x1\n              app`main+0x2\n"

TEST(kernel_and_user_stacks_of_one_entry_join)
{
    const Profile *profile = load_file("data/written/dtrace/server.txt");
    ck_assert_double_eq(grand_total(profile, "samples"), 50);
    ck_assert_double_eq(total_of(profile, "server`main", "samples"), 50);
    ck_assert_double_eq(self_of(profile, "genunix`uiomove", "samples"), 12);
    ck_assert_double_eq(self_of(profile, "0x7fffbf2a10c4", "samples"), 31);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(other_keys_name_the_thread)
{
    const Profile *profile = load_text("\n  app\n" FRAMES "                3\n\n"
                                       "             4711\n" FRAMES "                4\n\n"
                                       "                5\n");
    ck_assert_str_eq(stacks_of(profile, "samples"), "[no stack] 5\napp`main;app`work 7\n");
    ck_assert_str_eq(thread_name(profile, 0).at, "app");
    ck_assert_str_eq(thread_name(profile, 1).at, "4711");
}

TEST(frames_without_a_value_are_incomplete)
{
    const Profile *profile = load_text(FRAMES "                3\n\n" FRAMES);
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "samples"), 3);
}

TEST(a_heading_alone_has_no_samples)
{
    assert_contains(refusal_of("CPU     ID   FUNCTION:NAME\n  0  1   :tick-1s\n"), "no samples");
}
