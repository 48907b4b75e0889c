#include "support/fixture.h"

TEST(each_dump_counts_a_thread_once_though_a_deadlock_repeats_it)
{
    const Profile *profile = load_file("data/jstack/deadlock.txt.gz");
    ck_assert_double_eq(self_of(profile, "Deadlock.transfer", "threads"), 4);
    assert_contains(label_totals_of(profile, "state", "threads"), "BLOCKED 4\n");
    assert_contains(label_totals_of(profile, "dump", "threads"), "\n2 ");
    assert_contains(warnings_of(profile), "reports a deadlock");
    ck_assert_str_eq(lines_of(profile, "Deadlock.transfer", "threads"), "14 4 4\n");
}

TEST(threads_without_java_frames_count_but_are_idle)
{
    const Profile *profile = load_file("data/jstack/deadlock.txt.gz");
    ck_assert_double_eq(grand_total(profile, "threads"), 42);
    ck_assert(profile->symbols->functions.at[function_of(profile, "[no stack]")].is_idle);
}

TEST(loaders_modules_and_addresses_are_no_part_of_a_name)
{
    const Profile *profile =
        load_text("\"a \"b\"\" prio=5 Id=1 BLOCKED on x owned by \"c\" Id=2\n"
                  "\tat java.base@17/java.lang.Object.wait(Native Method)\n\t-  waiting on x\n"
                  "\tat app//shop.Till$$Lambda$1/0x0008.run(Unknown Source)\n"
                  "\tat shop.Till.main(shop@1.0/Till.java:9)\n"
                  "Exception in a log\n\tat shop.Log.write(Log.java:1)\n");
    ck_assert_str_eq(stacks_of(profile, "threads"),
                     "shop.Till.main;shop.Till$$Lambda$1.run;java.lang.Object.wait 1\n");
    ck_assert_str_eq(thread_name(profile, 0).at, "a \"b\"");
    ck_assert_str_eq(label_totals_of(profile, "state", "threads"), "BLOCKED 1\n");
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "shop.Till.main")).at,
                     "shop/Till.java");
}

TEST(a_virtual_thread_stands_on_its_carrier)
{
    const Profile *profile = load_text("\"worker\" #2 prio=5\n\tat a.Pool.run(Pool.java:1)\n"
                                       "   Mounted virtual thread #9\n\tat a.Job.go(Job.java:2)\n"
                                       "\n#3 \"plain\"\n      java.base/a.B.c(B.java:3)\n");
    ck_assert_str_eq(stacks_of(profile, "threads"), "a.B.c 1\na.Pool.run;a.Job.go 1\n");
}

TEST(a_dump_without_its_last_line_is_incomplete)
{
    ck_assert(load_text("Full thread dump VM:\n\"main\" prio=5 nid=0x1\n\tat a.B.c(B.java:3)\n")
                  ->incomplete);
}
