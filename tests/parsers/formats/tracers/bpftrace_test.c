#include "support/fixture.h"

#define KERNEL "\n    vfs_read+5\n    entry_SYSCALL_64+9\n"
#define USER "\n    read+1\n    main+22\n"

TEST(a_recording_adds_up)
{
    const Profile *profile = load_file("data/bpftrace/calc.txt");
    ck_assert_double_eq(grand_total(profile, "samples"), 99);
    ck_assert_double_eq(self_of(profile, "multiply", "samples"), 57);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(two_stacks_join_in_either_order_and_other_keys_name_the_thread)
{
    const Profile *profile = load_text("@[" KERNEL ", " USER ", app]: 1\n"
                                       "@[app, " USER ", " KERNEL "]: 2\n");
    ck_assert_str_eq(stacks_of(profile, "samples"), "main;read;entry_SYSCALL_64;vfs_read 3\n");
    ck_assert_uint_eq(thread_count(profile), 1);
    ck_assert_str_eq(thread_name(profile, 0).at, "app");
}

TEST(each_map_with_stacks_is_a_metric)
{
    const Profile *profile =
        load_text("@start[17]: 99\n@bytes[]: 4\n@bytes[" USER "]: 8\n@calls[" USER "]: 1\n");
    ck_assert_uint_eq(profile->metric_count, 2);
    ck_assert_str_eq(stacks_of(profile, "bytes"), "[no stack] 4\nmain;read 8\n");
}

TEST(perf_mode_is_not_taken_for_perf)
{
    const Profile *profile =
        load_text("@[\n\tffffffff81000010 idle+4\n\t4005b1 main+3 (/app)\n]: 2\n");
    ck_assert_str_eq(profile->format, "bpftrace");
    ck_assert_str_eq(stacks_of(profile, "samples"), "main;idle 2\n");
}

TEST(an_entry_without_its_value_is_incomplete)
{
    const Profile *profile = load_text("@[" USER "]: 1\n@[" USER);
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "samples"), 1);
}

TEST(offcputime_is_in_microseconds)
{
    const Profile *profile = load_file("data/written/bpftrace/offcputime.txt");
    ck_assert_double_eq(total_of(profile, "main", "time"), 251500e3);
    ck_assert_str_eq(thread_name(profile, 0).at, "log writer (412)");
}

TEST(profile_and_stackcount_give_counts)
{
    ck_assert_str_eq(
        stacks_of(load_text("    b'f'\n    b'main'\n    -   app (7)\n        3\n"), "samples"),
        "main;f 3\n");
    ck_assert_str_eq(stacks_of(load_text("Tracing 1 functions for \"f\"...\n^C\n  f\n  main\n"
                                         "    app [7]\n    3\n\nDetaching...\n"),
                               "samples"),
                     "main;f 3\n");
}

TEST(debug_information_gives_lines_and_inlined_frames)
{
    const Profile *profile =
        load_text("@[\n    [inlined] bit@/src/v@2/a.h:5\n    mix+28@/src/a.c:11\n"
                  "    main+4@/src/a.c:20\n]: 3\n"
                  "@[\n    mix+52@/src/a.c:12\n    main+9@/src/a.c:21\n]: 4\n");
    ck_assert_str_eq(stacks_of(profile, "samples"), "main;mix 4\nmain;mix;bit 3\n");
    ck_assert_str_eq(lines_of(profile, "mix", "samples"), "11 0 3\n12 4 4\n");
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "bit")).at,
                     "/src/v@2/a.h");
}

static const char *const waits[] = {
    "Tracing off-CPU time (us) of all threads for 5 secs.\n"
    "    schedule\n    main\n    -                app (7)\n        30\n",
    "Tracing off-CPU time (us) of PID 7... Hit Ctrl-C to end.\n"
    "    #0  0xffffffff81000000 schedule+0x12\n    #1  0x0000000000401000 main+0x4 (app+0x1000)\n"
    "    -                app (7)\n        30\n",
    "Tracing blocked time (us) by kernel stack for 5 secs.\n\n"
    "    target:          app\n    schedule\n    main\n    waker:           swapper/0\n        "
    "30\n",
};

TEST_EACH(the_tools_that_time_waits_count_microseconds, COUNT_OF(waits))
{
    ck_assert_str_eq(stacks_of(load_text(waits[_i]), "time"), "main;schedule 30000\n");
}
