#include "support/recording.h"

enum { CODE = 0x1000, TRACING_DATA = 1, OUT = PERF_RECORD_MISC_SWITCH_OUT };
enum { RUNNING = 0, SLEEPING = 1, UNINTERRUPTIBLE = 2, DEAD = 0x10, IDLE = 0x80 };

static Tape *mapped_tape(void)
{
    Tape *tape = tape_new();
    tape_command(tape, "app");
    tape_map(tape, "/nowhere/app", CODE, CODE, 0, 0);
    return tape;
}

static void switch_at(Tape *tape, uint64_t time, unsigned misc)
{
    tape->time = time;
    tape_record(tape, PERF_RECORD_SWITCH, misc, (Text){0});
}

static void add_tracepoint(Tape *tape)
{
    tape_event(tape, "sched:sched_switch", PERF_TYPE_TRACEPOINT, 300)->sample_type |=
        PERF_SAMPLE_RAW;
    buffer_set(&tape->features[TRACING_DATA],
               text_of("name: sched_switch\nID: 300\nformat:\n"
                       "\tfield:long prev_state;\toffset:8;\tsize:8;\tsigned:1;\n"
                       "\tfield:pid_t next_pid;\toffset:16;\tsize:4;\tsigned:1;\n"));
}

static void hand_over(Tape *tape, uint64_t time, uint32_t from, uint64_t state, uint32_t to)
{
    tape->event = 1;
    tape->time = time;
    tape->pid = tape->tid = from;
    tape_sample(tape,
                (TapeSample){.period = 1, .chain = USER_CHAIN(CODE), .raw = WORDS(0, state, to)});
}

TEST(a_sleep_lasts_from_one_switch_to_the_next)
{
    Tape *tape = mapped_tape();
    tape->events[0].context_switch = 1;
    tape_tick(tape, CODE);
    switch_at(tape, 2000, OUT);
    switch_at(tape, 800002000, 0);
    switch_at(tape, 900000000, OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
    switch_at(tape, 900000050, 0);
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(label_totals_of(profile, "reason", "wait"),
                     " 0\nblocked 800000000\npreempted 50\n");
    ck_assert_int_eq(profile->metrics[metric_of(profile, "wait")].unit, UNIT_NANOSECONDS);
    ck_assert_uint_eq(profile_default_metric(profile), metric_of(profile, "cpu-clock"));
    ck_assert_double_eq(sample_at(profile, 1).start, 2000);
    ck_assert_double_eq(sample_at(profile, 1).duration, 8e8);
}

TEST(a_wait_is_charged_to_the_stack_that_went_to_sleep_and_counted_once)
{
    Tape *tape = mapped_tape();
    tape->events[0].context_switch = 1;
    add_tracepoint(tape);
    tape_record(tape, RECORD_THREAD_MAP, 0, WORDS(1, UINT64_MAX, 0, 0));
    hand_over(tape, 1999, 7, UNINTERRUPTIBLE, 0);
    switch_at(tape, 2000, OUT);
    hand_over(tape, 2290, 0, RUNNING, 7);
    tape->pid = tape->tid = 7;
    switch_at(tape, 2300, 0);
    switch_at(tape, 3000, OUT);
    switch_at(tape, 3040, 0);
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(stacks_of(profile, "wait"), "[no stack] 40\n[unknown in app] 300\n");
    assert_contains(label_totals_of(profile, "reason", "wait"), "uninterruptible 300\n");
}

TEST(the_tracepoint_alone_will_do_if_it_sees_every_task)
{
    Tape *tape = mapped_tape();
    add_tracepoint(tape);
    tape_fork(tape, 8, 8);
    hand_over(tape, 2000, 7, SLEEPING, 8);
    hand_over(tape, 2100, 8, RUNNING, 30);
    hand_over(tape, 2150, 30, IDLE, 8);
    hand_over(tape, 2400, 8, DEAD, 0);
    hand_over(tape, 2500, 0, RUNNING, 7);
    hand_over(tape, 2600, 7, SLEEPING, 0);
    hand_over(tape, 2607, 0, RUNNING, 30);
    ck_assert_uint_eq(profile_find_metric(tape_load(tape), text_of("wait")), NONE);

    tape_record(tape, RECORD_THREAD_MAP, 0, WORDS(1, UINT64_MAX, 0, 0));
    ck_assert_str_eq(label_totals_of(tape_load(tape), "reason", "wait"),
                     " 0\npreempted 50\nsleeping 507\n");
}

TEST(a_wait_whose_end_was_lost_is_left_out)
{
    Tape *tape = mapped_tape();
    tape->events[0].context_switch = 1;
    switch_at(tape, 2000, OUT);
    switch_at(tape, 2010, 0);
    switch_at(tape, 3000, OUT);
    tape->time = 9000;
    tape_tick(tape, CODE);
    ck_assert_double_eq(grand_total(tape_load(tape), "wait"), 10);
}

TEST(off_cpu_samples_of_old_and_new_versions_are_waits)
{
    Tape *tape = mapped_tape();
    tape_event(tape, "offcpu-time", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT);
    tape_event(tape, "offcpu-time", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT)->sample_type |=
        PERF_SAMPLE_RAW;
    tape_tick(tape, CODE);
    tape->event = 2;
    tape->time = 5000;
    tape->pid = tape->tid = 0;
    tape_sample(tape, (TapeSample){.period = 1,
                                   .raw = WORDS(pair_key(7, 7), 600, 2, (uint64_t)PERF_CONTEXT_USER,
                                                CODE, 0)});
    tape->event = 1;
    tape->time = UINT64_MAX << 32;
    tape->pid = tape->tid = 7;
    tape_sample(tape, (TapeSample){.period = 50, .chain = USER_CHAIN(CODE)});
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(stacks_of(profile, "wait"), "[unknown in app] 650\n");
    ck_assert_str_eq(label_totals_of(profile, "thread", "wait"), "app 7 650\n");
    ck_assert_double_eq(sample_at(profile, 1).start, 4400);
    ck_assert_double_le(sample_at(profile, 2).start + sample_at(profile, 2).duration, 5000);
}
