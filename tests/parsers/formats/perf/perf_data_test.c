/* What the records mean: samples, mappings and tasks. */
#include "support/mapped_tape.h"

TEST_EACH(any_layout_of_samples_is_read, 40)
{
    static const uint64_t optional[] = {
        PERF_SAMPLE_TIME,      PERF_SAMPLE_ADDR,       PERF_SAMPLE_ID,
        PERF_SAMPLE_STREAM_ID, PERF_SAMPLE_CPU,        PERF_SAMPLE_PERIOD,
        PERF_SAMPLE_CALLCHAIN, PERF_SAMPLE_RAW,        PERF_SAMPLE_BRANCH_STACK,
        PERF_SAMPLE_REGS_USER, PERF_SAMPLE_STACK_USER, PERF_SAMPLE_WEIGHT};
    Random random = random_seeded(_i);
    uint64_t layout =
        PERF_SAMPLE_IP | PERF_SAMPLE_TID | (_i % 2 ? PERF_SAMPLE_ID : PERF_SAMPLE_IDENTIFIER);
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        layout |= random_below(&random, 2) ? optional[i] : 0;
    Tape *tape = tape_new();
    tape_event(tape, "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS)->sample_period =
        9;
    tape->events[0].sample_type = tape->events[1].sample_type = layout;
    tape->events[1].branch_sample_type = _i % 3 ? PERF_SAMPLE_BRANCH_HW_INDEX : 0;
    tape->event = 1;
    tape_map(tape, "/nowhere/a", A, PAGE, 0, 0);
    tape_map(tape, "/nowhere/b", B, PAGE, 0, 0);
    tape_sample(tape, (TapeSample){.period = 9,
                                   .chain = USER_CHAIN(A + 1, B + 1),
                                   .raw = text_of("raw bytes"),
                                   .branches = WORDS(1, 2, 3)});
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(modules_of(profile, "page-faults"),
                     layout & PERF_SAMPLE_CALLCHAIN ? "b;a 9\n" : "a 9\n");
    ck_assert(!profile->incomplete);
}

TEST(a_group_is_charged_what_each_counter_gained)
{
    Tape *tape = mapped_tape();
    tape_event(tape, "instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
    tape->events[0].sample_type |= PERF_SAMPLE_READ;
    tape->events[0].read_format =
        PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED;
    const uint64_t clock = FIRST_EVENT_ID, instructions = FIRST_EVENT_ID + 1;
    tape_sample(tape, (TapeSample){.chain = USER_CHAIN(A),
                                   .counters = WORDS(2, 99, 10, clock, 300, instructions)});
    tape_sample(tape, (TapeSample){.chain = USER_CHAIN(B),
                                   .counters = WORDS(2, 99, 25, clock, 300, instructions)});
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(modules_of(profile, "cpu-clock"), "a 10\nb 15\n");
    ck_assert_str_eq(modules_of(profile, "instructions"), "a 300\n");
    ck_assert_double_eq(grand_total(profile, "instructions samples"), 1);
}

TEST(an_event_without_a_name_is_called_as_perf_calls_it)
{
    Tape *tape = mapped_tape();
    struct perf_event_attr *cycles = tape_event(tape, NULL, PERF_TYPE_HARDWARE, 0);
    cycles->exclude_kernel = cycles->exclude_hv = 1;
    cycles->precise_ip = 2;
    tape->names[0] = NULL;
    tape_tick(tape, A);
    tape->event = 1;
    tape_tick(tape, B);
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(modules_of(profile, "cpu-clock"), "a 1\n");
    ck_assert_str_eq(modules_of(profile, "cycles:uppH"), "b 1\n");
}

TEST(a_mapping_counts_from_its_time_though_it_comes_a_round_later)
{
    Tape *tape = mapped_tape();
    tape_round(tape);
    tape->time = 2000;
    tape_tick(tape, A);
    tape->time = 4000;
    tape_tick(tape, A);
    tape_round(tape);
    tape->time = 3000;
    tape_map(tape, "/nowhere/c", A, PAGE, 0, 0);
    tape_round(tape);
    ck_assert_str_eq(modules_of(tape_load(tape), "samples"), "a 1\nc 1\n");
}

/* `perf record --off-cpu` ends with samples of such a time. */
TEST(a_time_near_the_end_of_time_does_not_blur_the_order_of_the_others)
{
    Tape *tape = mapped_tape();
    tape->time = 5001;
    tape_tick(tape, A);
    tape->time = 5000;
    tape_map(tape, "/nowhere/c", A, PAGE, 0, 0);
    tape->time = UINT64_MAX << 32;
    tape_tick(tape, B);
    ck_assert_str_eq(modules_of(tape_load(tape), "samples"), "b 1\nc 1\n");
}

TEST_EACH(each_address_belongs_to_the_latest_mapping_over_it, 20)
{
    enum { PAGES = 16, NAMES = 8 };
    Random random = random_seeded(_i);
    Tape *tape = tape_new();
    uint32_t owners[PAGES] = {0};
    double expected[NAMES] = {0};
    tape_map(tape, "/nowhere/0", 0, (uint64_t)PAGES * PAGE, 0, 0);
    for (int step = 0; step < 30; step++) {
        const uint32_t first = random_below(&random, PAGES), name = random_below(&random, NAMES);
        const uint32_t count = random_below(&random, PAGES - first) + 1;
        tape_map(tape, keep_string(string_format("/nowhere/%u", name)), (uint64_t)first * PAGE,
                 (uint64_t)count * PAGE, 0, 0);
        for (uint32_t page = 0; page < PAGES; page++) {
            owners[page] = page - first < count ? name : owners[page];
            tape_tick(tape, (uint64_t)page * PAGE + (step % 2 ? PAGE - 1 : 0));
            expected[owners[page]]++;
        }
    }
    const Profile *profile = tape_load(tape);
    for (uint32_t name = 0; name < NAMES; name++) {
        if (expected[name] > 0)
            ck_assert_double_eq(
                self_of(profile, keep_string(string_format("[unknown in %u]", name)), "samples"),
                expected[name]);
    }
}

TEST(a_thread_shares_mappings_and_a_child_gets_a_copy)
{
    Tape *tape = mapped_tape();
    tape_fork(tape, 7, 8);
    tape_map(tape, "/nowhere/c", C, PAGE, 0, 0);
    tape_fork(tape, 9, 9);
    tape_tick(tape, C);
    tape_command(tape, "child");
    tape_map(tape, "/nowhere/d", C, PAGE, 0, 0);
    tape->cpu = 3;
    tape_tick(tape, C);
    tape->pid = tape->tid = 7;
    tape_tick(tape, C);
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(modules_of(profile, "samples"), "c 2\nd 1\n");
    ck_assert_str_eq(label_totals_of(profile, "thread", "samples"),
                     "app 7 1\napp 9 1\nchild 9 1\n");
    ck_assert_str_eq(label_totals_of(profile, "command", "samples"), "app 2\nchild 1\n");
    ck_assert_str_eq(label_totals_of(profile, "process", "samples"), "7 1\n9 2\n");
    ck_assert_str_eq(label_totals_of(profile, "cpu", "samples"), "0 1\n3 2\n");
}

TEST(a_process_keeps_its_mappings_while_any_thread_lives)
{
    Tape *tape = mapped_tape();
    tape_fork(tape, 7, 8);
    tape->tid = 7;
    tape_exit(tape);
    for (uint32_t pid = 100; pid < 700; pid++) {
        tape->pid = 7;
        tape->tid = 8;
        tape_fork(tape, pid, pid);
        tape_exit(tape);
        tape_tick(tape, B);
    }
    tape->pid = 7;
    tape->tid = 8;
    tape_tick(tape, A);
    ck_assert_str_eq(modules_of(tape_load(tape), "samples"), "a 1\nb 600\n");
}

TEST(the_calls_that_the_processor_recorded_are_the_stack)
{
    Tape *tape = mapped_tape();
    tape_map(tape, "/nowhere/c", C, PAGE, 0, 0);
    tape->events[0].sample_type |= PERF_SAMPLE_BRANCH_STACK;
    tape->events[0].branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK;
    tape_sample(tape, (TapeSample){.chain = USER_CHAIN(A + 9, 0xbad0),
                                   .branches = WORDS(B + 9, A, 0, C + 9, B, 0)});
    ck_assert_str_eq(modules_of(tape_load(tape), "samples"), "c;b;a 1\n");
}

TEST(the_recording_is_described_and_its_losses_are_told)
{
    Tape *tape = busy_tape(1);
    tape_string_feature(tape, 3, "builder");
    tape_string_feature(tape, 5, "6.1");
    tape->events[0].freq = 1;
    tape->events[0].sample_freq = 500;
    tape_record(tape, PERF_RECORD_LOST, 0, WORDS(FIRST_EVENT_ID, 3));
    tape_record(tape, PERF_RECORD_LOST_SAMPLES, 0, WORDS(3));
    const Profile *profile = tape_load(tape);
    const Recording *recording = profile->recordings.at;
    ck_assert_str_eq(profile_text(profile, recording->host).at, "builder");
    ck_assert_str_eq(profile_text(profile, recording->profiler).at, "perf 6.1");
    ck_assert_double_eq(recording->interval, 2e6);
    ck_assert_double_eq(recording->lost_samples, 3);
    assert_contains(warnings_of(profile), "perf lost 3 of 5 samples");
    assert_contains(warnings_of(profile),
                    "no names for b (100% of samples), a (50%): not found here");
}

TEST(chains_that_reach_the_limit_of_the_kernel_are_told)
{
    Tape *tape = mapped_tape();
    tape->events[0].sample_max_stack = 3;
    tape_sample(tape, (TapeSample){.chain = USER_CHAIN(A, B + 1, B + 1)});
    tape_sample(tape, (TapeSample){.chain = USER_CHAIN(A, B + 1)});
    assert_contains(warnings_of(tape_load(tape)), "50% of stacks lack their outer callers");
}
