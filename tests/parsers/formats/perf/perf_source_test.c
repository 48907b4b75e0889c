/* Where the records come from: files, pipes and directories, whole, cut or damaged. */
#include "support/mapped_tape.h"
#include "trust/samples.h"

#include "parsers/formats/perf/data/metadata.h"

#include <unistd.h>
#include <zstd.h>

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
    Watch watch = {0};
    const char *path = scratch_pipe(tape_as_pipe(busy_tape(2)), &watch.writer);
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
    int writer;
    const char *path = scratch_pipe(bytes, &writer);
    close(writer);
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
