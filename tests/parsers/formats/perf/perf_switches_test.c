#include "support/fixture.h"

#define NAP "\t1 schedule (/k)\n\t2 nap (/app)\n\t3 main (/app)\n\n"
#define WORK "app 7 1.000000: 1000 cpu-clock:\n\t3 main (/app)\n\n"

TEST(a_sleep_between_switch_records_is_a_wait_in_the_stack_that_slept)
{
    const Profile *profile = load_text(WORK "app 7 1.099990: 1 context-switches/period=1/:\n" NAP
                                            "app 7 1.100000: PERF_RECORD_SWITCH OUT        \n"
                                            "app 7 1.900000: PERF_RECORD_SWITCH IN         \n"
                                            "app 7 1.950000: PERF_RECORD_SWITCH OUT preempt\n"
                                            "app 7 1.960000: PERF_RECORD_SWITCH IN         \n");
    ck_assert_str_eq(stacks_of(profile, "wait"),
                     "[no stack] 10000000\nmain;nap;schedule 800000000\n");
    assert_contains(label_totals_of(profile, "reason", "wait"),
                    "blocked 800000000\npreempted 10000000\n");
    ck_assert_str_eq(metric_name(profile, profile_default_metric(profile)).at, "cpu-clock");
    ck_assert_str_eq(warnings_of(profile), "");
}

#define KERNELS(time, from, state, to)                                          \
    "t " from " [000] " time ": sched:sched_switch: prev_comm=t prev_pid=" from \
    " prev_prio=120 prev_state=" state " ==> next_comm=a b next_pid=" to " next_prio=120\n" NAP
#define PLUGINS(time, from, state, to)                                                      \
    "t " from " [000] " time ": sched:sched_switch: t:" from " [120] " state " ==> a:b:" to \
    " [120]\n" NAP
/* clang-format off */
#define SWITCHES(AT)               \
    AT("1.000000", "7", "S", "8")  \
    AT("1.100000", "8", "D", "0")  \
    AT("1.300000", "0", "R", "8")  \
    AT("1.800000", "8", "R+", "7") \
    AT("1.850000", "7", "Z", "8")  \
    AT("1.900000", "8", "X", "0")
/* clang-format on */

TEST_EACH(the_tracepoint_gives_waits_and_their_reasons_in_either_layout, 2)
{
    const Profile *profile = load_text(_i ? SWITCHES(KERNELS) : SWITCHES(PLUGINS));
    assert_contains(label_totals_of(profile, "reason", "wait"),
                    "preempted 50000000\nsleeping 800000000\nuninterruptible 200000000\n");
    ck_assert_double_eq(total_of(profile, "nap", "wait"), 1050e6);
}

TEST(a_tracepoint_that_misses_the_wakings_gives_no_waits)
{
    const Profile *profile =
        load_text(KERNELS("1.000000", "7", "S", "8") KERNELS("1.100000", "8", "S", "7")
                      KERNELS("1.200000", "7", "S", "0") KERNELS("1.900000", "7", "S", "0"));
    ck_assert_uint_eq(profile_find_metric(profile, text_of("wait")), NONE);
}

TEST(a_wait_that_both_sources_show_counts_once)
{
    const Profile *profile = load_text(
        KERNELS("1.000000", "7", "S",
                "8") "t 7 [000] 1.000010: PERF_RECORD_SWITCH_CPU_WIDE OUT          next pid/tid: "
                     "8/8\n" KERNELS("1.500000", "8", "Z",
                                     "7") "t 8 [000] 1.500005: PERF_RECORD_SWITCH_CPU_WIDE OUT     "
                                          "     next pid/tid: 7/7\n"
                                          "t 7 [000] 1.500010: PERF_RECORD_SWITCH_CPU_WIDE IN      "
                                          "     prev pid/tid: 8/8\n");
    ck_assert_double_eq(grand_total(profile, "wait"), 500e6);
    assert_contains(label_totals_of(profile, "reason", "wait"), "sleeping 500000000\n");
}

TEST(switch_records_need_no_samples)
{
    const Profile *profile = load_text("app 7 1.100000: PERF_RECORD_SWITCH OUT        \n"
                                       "app 7 1.900000: PERF_RECORD_SWITCH IN         \n");
    ck_assert_str_eq(stacks_of(profile, "wait"), "[no stack] 800000000\n");
}
