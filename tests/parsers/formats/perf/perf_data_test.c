/* The file and its records. No binary exists, so each frame is named after its mapping. */
#include "support/recording.h"
#include "trust/samples.h"

#include "parsers/formats/perf/data/metadata.h"

#include <unistd.h>
#include <zstd.h>

enum { A = 0x1000, B = 0x2000, C = 0x3000, PAGE = 0x1000 };

static Tape *mapped_tape(void)
{
    Tape *tape = tape_new();
    tape_command(tape, "app");
    tape_map(tape, "/nowhere/a", A, PAGE, 0, 0);
    tape_map(tape, "/nowhere/b", B, PAGE, 0, 0);
    return tape;
}

/* The folded stacks, with "a" for "[unknown in a]". */
static const char *modules_of(const Profile *profile, const char *metric)
{
    Buffer out = {0};
    for (Text rest = text_of(stacks_of(profile, metric)); rest.length;) {
        if (text_skip(&rest, "[unknown in "))
            buffer_append(&out, text_take_until(&rest, ']'));
        else
            ARRAY_PUSH(&out, *rest.at), rest = text_after(rest, 1);
    }
    buffer_string(&out);
    return keep_string(out.at);
}

static Tape *busy_tape(int rounds)
{
    Tape *tape = mapped_tape();
    for (int round = 0; round < rounds; round++) {
        tape_sample(tape, (TapeSample){.period = 5, .chain = USER_CHAIN(A + 1, B + 1)});
        tape_sample(tape, (TapeSample){.period = 2, .chain = USER_CHAIN(B + 1)});
        tape_round(tape);
    }
    return tape;
}

TEST(a_file_a_pipe_and_a_compressed_copy_read_alike)
{
    const Tape *tape = busy_tape(3);
    const Profile *profiles[] = {tape_load(tape), load_bytes(tape_as_file(tape)),
                                 load_bytes(tape_as_pipe(tape)),
                                 load_bytes(gzipped(tape_as_file(tape)))};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        ck_assert_str_eq(profiles[i]->format, "perf-data");
        ck_assert_str_eq(modules_of(profiles[i], "cpu-clock"), "b 6\nb;a 15\n");
        ck_assert_double_eq(grand_total(profiles[i], "samples"), 6);
        ck_assert_str_eq(thread_name(profiles[i], 0).at, "app 7");
        ck_assert(!profiles[i]->incomplete);
    }
}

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

TEST_EACH(compressed_records_may_straddle_their_pieces, 2)
{
    enum { PIECE = 24 };
    Tape *tape = busy_tape(3000);
    const size_t room = ZSTD_compressBound(tape->records.count);
    char *packed = keep(NEW(char, room), free);
    Text rest = {packed, ZSTD_compress(packed, room, tape->records.at, tape->records.count, 1)};
    tape->records.count = 0;
    for (Buffer body = {0}; rest.length; rest = text_after(rest, PIECE)) {
        const Text piece = text_first(rest, PIECE);
        buffer_set(&body, WORDS(piece.length));
        buffer_append(&body, piece);
        if (_i || piece.length < PIECE)
            tape_record(tape, RECORD_COMPRESSED_ALIGNED, 0, buffer_text(&body));
        else
            tape_record(tape, RECORD_COMPRESSED, 0, piece);
        ARRAY_FREE(&body);
    }
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(modules_of(profile, "samples"), "b 3000\nb;a 3000\n");
    ck_assert(!profile->incomplete);
}

TEST(the_files_of_a_directory_are_merged_by_time)
{
    enum { DIRECTORY_FEATURE = 24 };
    Tape *header = mapped_tape(), *first = tape_new(), *second = tape_new();
    buffer_append(&header->features[DIRECTORY_FEATURE], WORDS(1));
    first->time = 2000;
    tape_tick(first, A);
    first->time = 4000;
    tape_tick(first, A);
    second->time = 3000;
    tape_map(second, "/nowhere/c", A, PAGE, 0, 0);
    scratch_bytes("run/data", tape_as_file(header));
    scratch_bytes("run/data.0", buffer_text(&first->records));
    scratch_bytes("run/data.1", buffer_text(&second->records));
    const Profile *profile = load_file(scratch_file("run", NULL));
    ck_assert_str_eq(modules_of(profile, "samples"), "a 1\nc 1\n");
    ck_assert_str_eq(thread_name(profile, 0).at, "app 7");
    assert_lacks(warnings_of(profile), "skipped");
    assert_contains(refusal_of_bytes(tape_as_file(header)), "open their directory");
}

/* Processes come and go on several CPUs, and map one of a few libraries. */
static Tape *long_tape(Random *random)
{
    enum { ROUNDS = 200, SAMPLES = 100, PROCESSES = 8 };
    Tape *tape = mapped_tape();
    for (uint32_t round = 0; round < ROUNDS; round++) {
        tape_fork(tape, 100 + round, 100 + round);
        tape_command(tape, keep_string(string_format("job%u", random_below(random, 5))));
        tape_map(tape, keep_string(string_format("/nowhere/%u", random_below(random, 9))), A, PAGE,
                 0, 0);
        for (int i = 0; i < SAMPLES; i++) {
            tape->pid = tape->tid = 100 + round - random_below(random, MIN(round + 1, PROCESSES));
            tape->cpu = random_below(random, 3);
            const uint64_t leaf = (random_below(random, 2) ? A : B) + random_below(random, 500);
            tape_sample(tape, (TapeSample){.period = 1 + random_below(random, 99),
                                           .chain = USER_CHAIN(leaf, B + 1)});
        }
        tape_exit(tape);
        tape_round(tape);
    }
    return tape;
}

static void assert_same_samples(const Profile *actual, const Profile *expected)
{
    ck_assert_str_eq(modules_of(actual, "cpu-clock"), modules_of(expected, "cpu-clock"));
    ck_assert_uint_eq(actual->records.count, expected->records.count);
    for (RecordId record = 0; record < actual->records.count; record++)
        ck_assert(record_equals(actual->records.at[record], expected->records.at[record]));
    ck_assert(
        text_equals(buffer_text(&actual->samples.packed), buffer_text(&expected->samples.packed)));
}

TEST_EACH(two_threads_give_what_one_does, 3)
{
    Random random = random_seeded(_i);
    const Tape *tape = long_tape(&random);
    Text bytes = _i == 1 ? tape_as_pipe(tape) : tape_as_file(tape);
    bytes.length -= _i == 2 ? bytes.length / 10 : 0;
    const Profile *profile = load_file_on_two_threads(scratch_bytes("long", bytes));
    const Profile *expected = load_bytes(bytes);
    assert_same_samples(profile, expected);
    ck_assert_int_eq(profile->incomplete, _i == 2);
    assert_contains(warnings_of(profile), "no names for b (100% of samples)");
}

TEST(the_files_of_a_directory_are_read_on_a_second_thread)
{
    enum { DIRECTORY_FEATURE = 24 };
    Random random = random_seeded(0);
    const Tape *samples = long_tape(&random);
    Tape *header = tape_new();
    buffer_append(&header->features[DIRECTORY_FEATURE], WORDS(1));
    scratch_bytes("run/data", tape_as_file(header));
    scratch_bytes("run/data.0", buffer_text(&samples->records));
    assert_same_samples(load_file_on_two_threads(scratch_file("run", NULL)), tape_load(samples));
}

/* As `perf record -o - PROGRAM` writes it. */
static Tape *tape_of_a_program(void)
{
    Tape *tape = tape_new();
    tape->events[0].enable_on_exec = 1;
    tape_record(tape, RECORD_THREAD_MAP, 0, WORDS(1, tape->pid, 0, 0));
    buffer_append(&tape->records, buffer_text(&busy_tape(2)->records));
    tape->time = 5000;
    tape_exit(tape);
    tape_round(tape);
    return tape;
}

TEST_EACH(no_cut_that_loses_a_sample_passes_for_whole, 2)
{
    const Text bytes = _i ? tape_as_pipe(tape_of_a_program()) : tape_as_file(tape_of_a_program());
    ck_assert(!load_bytes(bytes)->incomplete);
    for (size_t length = 0; length < bytes.length; length += 4) {
        const Profile *part = try_loading(text_first(bytes, length));
        ck_assert_msg(!part || part->incomplete || (_i && grand_total(part, "samples") == 4),
                      "cut at %zu", length);
    }
}

TEST(a_file_that_perf_did_not_finish_is_read_to_its_end)
{
    Tape *tape = busy_tape(2);
    tape->names[0] = NULL;
    const Text bytes = tape_as_file(tape);
    char *unfinished = keep(text_copy(bytes), free);
    memset(unfinished + offsetof(FileHeader, data.size), 0, sizeof(uint64_t));
    const Profile *profile = load_bytes((Text){unfinished, bytes.length});
    ck_assert_double_eq(grand_total(profile, "cpu-clock"), 14);
    assert_contains(warnings_of(profile), "perf record did not finish it");
}

TEST(damage_leaves_what_came_before_it)
{
    Tape *tape = busy_tape(1);
    buffer_append(&tape->records, text_of("output of the program...."));
    tape_tick(tape, A);
    const Profile *profile = load_bytes(tape_as_pipe(tape));
    ck_assert_double_eq(grand_total(profile, "samples"), 2);
    ck_assert(profile->incomplete);
    assert_contains(warnings_of(profile), "damaged near byte");
}

typedef struct {
    int writer;
    double samples_seen;
} Watch;

static bool note_samples_and_hang_up(void *context, const Progress *progress)
{
    Watch *watch = context;
    if (progress->partial && progress->wait_for >= 0 && watch->writer >= 0) {
        watch->samples_seen = (double)progress->partial->samples.count;
        close(watch->writer);
        watch->writer = -1;
    }
    return true;
}

TEST(a_round_shows_while_the_pipe_is_still_open)
{
    const Text bytes = tape_as_pipe(busy_tape(2));
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], bytes.at, bytes.length), (ssize_t)bytes.length);
    Watch watch = {.writer = ends[1]};
    const char *path = keep_string(string_format("/dev/fd/%d", ends[0]));
    Error error = {0};
    keep_profile(load_joined(&(Paths){.at = &path, .count = 1}, NULL, JOIN_FILES,
                             &(Watcher){.poll_ui = note_samples_and_hang_up, .context = &watch},
                             &error));
    ck_assert_double_eq(watch.samples_seen, 4);
}

static bool note_progress(void *context, const Progress *progress)
{
    *(Progress *)context = *progress;
    return true;
}

TEST(a_file_that_comes_through_a_pipe_counts_once_in_the_progress)
{
    const Text bytes = tape_as_file(busy_tape(2));
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], bytes.at, bytes.length), (ssize_t)bytes.length);
    close(ends[1]);
    const char *path = keep_string(string_format("/dev/fd/%d", ends[0]));
    Progress last = {0};
    Error error = {0};
    keep_profile(load_joined(&(Paths){.at = &path, .count = 1}, NULL, JOIN_FILES,
                             &(Watcher){.poll_ui = note_progress, .context = &last}, &error));
    ck_assert_uint_eq(last.size, bytes.length);
    ck_assert_uint_eq(last.bytes_read, bytes.length);
}

TEST(a_pipe_from_perf_inject_need_not_end_with_a_round)
{
    Tape *tape = busy_tape(1);
    tape_tick(tape, A);
    ck_assert(load_bytes(tape_as_pipe(tape))->incomplete);
    tape_record(tape, RECORD_BUILD_ID, PERF_RECORD_MISC_USER, WORDS(0, 1, 2, 3, 0));
    ck_assert(!load_bytes(tape_as_pipe(tape))->incomplete);
}

TEST(chains_that_reach_the_limit_of_the_kernel_are_told)
{
    Tape *tape = mapped_tape();
    tape->events[0].sample_max_stack = 3;
    tape_sample(tape, (TapeSample){.chain = USER_CHAIN(A, B + 1, B + 1)});
    tape_sample(tape, (TapeSample){.chain = USER_CHAIN(A, B + 1)});
    assert_contains(warnings_of(tape_load(tape)), "50% of stacks lack their outer callers");
}

static Tape *tape_of_every_record(void)
{
    Tape *tape = tape_of_a_program();
    struct perf_event_attr *event = tape_event(tape, "sched:sched_switch", PERF_TYPE_TRACEPOINT, 1);
    event->sample_type |= PERF_SAMPLE_READ | PERF_SAMPLE_RAW | PERF_SAMPLE_BRANCH_STACK |
                          PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    event->read_format = PERF_FORMAT_ID;
    event->sample_regs_user = 7 << 6;
    event->context_switch = 1;
    tape_build_id(tape, "/nowhere/c", text_of("an id"));
    tape_fork(tape, 8, 8);
    tape_map(tape, "/nowhere/c", C, PAGE, 0, 1);
    tape_record(tape, PERF_RECORD_KSYMBOL, 0, WORDS(A, PAGE, 'f'));
    tape->event = 1;
    tape_sample(tape, (TapeSample){.chain = KERNEL_CHAIN(A),
                                   .counters = WORDS(4, FIRST_EVENT_ID),
                                   .raw = WORDS(1, 2),
                                   .branches = WORDS(A, B, 0),
                                   .registers = WORDS(8, 8, C),
                                   .stack = WORDS(24, A + 1, 0, B + 1)});
    tape_record(tape, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT, (Text){0});
    tape_record(tape, PERF_RECORD_SWITCH, 0, (Text){0});
    tape_round(tape);
    return tape;
}

TEST_EACH(a_spoilt_recording_is_refused_or_adds_up, 10)
{
    static const uint8_t likely[] = {0, 1, 2, 7, 8, 9, 16, 64, 68, 80, 81, 128, 255};
    const Tape *tape = tape_of_every_record();
    const Text bytes = _i % 2 ? tape_as_pipe(tape) : tape_as_file(tape);
    ck_assert_str_eq(modules_of(load_bytes(bytes), "wait"), "b;a;c;f 1\n");
    Random random = random_seeded(_i);
    for (int i = 0; i < 100; i++) {
        uint8_t *spoilt = keep(text_copy(bytes), free);
        for (uint32_t flips = random_below(&random, 8) + 1; flips--;)
            spoilt[random_below(&random, bytes.length / 4) * 4 +
                   (flips % 3 ? 0 : random_below(&random, 4))] =
                likely[random_below(&random, COUNT_OF(likely))];
        const Profile *profile = try_loading((Text){(const char *)spoilt, bytes.length});
        for (MetricId metric = 0; profile && metric < profile->metric_count; metric++)
            ck_assert_double_eq_tol(calltree_total(tree_of(profile, NULL), ROOT, metric),
                                    profile_total(profile, metric),
                                    profile_total(profile, metric) * 1e-9 + 1e-9);
    }
}
