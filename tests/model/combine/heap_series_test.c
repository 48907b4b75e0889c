#include "model/combine/heap_series.h"

#include "support/heaps.h"
#include "support/shell.h"

#define SERIES "data/pprof/series/"

static Profile *load_files(const char *const *names, size_t count)
{
    Paths paths = {0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(&paths, names[i]);
    Profile *sum = keep_profile(load_joined(&paths, NULL, JOIN_FILES, NULL, &(Error){0}));
    ARRAY_FREE(&paths);
    return sum;
}

TEST(the_profiles_of_a_process_become_its_heap_in_the_order_of_their_dates)
{
    const char *const names[] = {SERIES "3.pb.gz", SERIES "1.pb.gz", SERIES "2.pb.gz"};
    Profile *sum = load_files(names, COUNT_OF(names));
    ck_assert(heap_series_from_files(sum));
    const Profile *newest = load_file(names[0]);
    ck_assert_str_eq(stacks_of(sum, "inuse_space"), stacks_of(newest, "inuse_space"));
    ck_assert_str_eq(stacks_of(sum, "alloc_space"), stacks_of(newest, "alloc_space"));
    ck_assert_str_eq(stacks_of_tree(tree_of_range(sum, 0, 0, false), metric_of(sum, "live")),
                     stacks_of(load_file(names[1]), "inuse_space"));
    ck_assert_uint_eq(thread_count(sum), 1);
    for (RecordId record = 0; record < sum->records.count; record++)
        ck_assert_uint_eq(record_label(sum, record, KEY_FILE), EMPTY_STRING);
}

TEST(the_profiles_of_two_processes_stay_a_sum)
{
    const char *const names[] = {SERIES "1.pb.gz", "data/pprof/heap.pb.gz"};
    Profile *sum = load_files(names, COUNT_OF(names));
    sum->recordings.at[1].command = sum->recordings.at[0].command;
    const double total = grand_total(sum, "inuse_space");
    ck_assert(!heap_series_from_files(sum));
    ck_assert_double_eq(grand_total(sum, "inuse_space"), total);
}

TEST(a_series_says_what_grows_unless_it_is_to_be_summed)
{
    assert_contains(shell("flametop --print " SERIES).out, "growing: main.subscribe +");
    assert_lacks(shell("flametop --print --sum " SERIES).out, "growing");
}

TEST(profiles_that_come_one_at_a_time_give_the_same_figures)
{
    const char *const names[] = {SERIES "1.pb.gz", SERIES "2.pb.gz", SERIES "4.pb.gz"};
    Profile *sum = load_files(names, COUNT_OF(names));
    ck_assert(heap_series_from_files(sum));
    HeapHistory *history = heap_history_new();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const double seconds = sum->recordings.at[i].date - sum->recordings.at[0].date;
        ck_assert(
            heap_history_add(history, load_bytes(file_bytes(names[i])), seconds * SERIES_TICKS));
        ck_assert(!heap_history_add(history, load_file("data/pprof/cpu.pb.gz"), 0));
        ck_assert_uint_eq(keep_profile(heap_history_profile(history))->heaps.at[0].moments.count,
                          i + 1);
    }
    const Profile *profile = keep_profile(heap_history_profile(history));
    heap_history_free(history);
    const char *const metrics[] = {"inuse_space", "alloc_objects", "peak", "live"};
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        ck_assert_str_eq(stacks_of(profile, metrics[i]), stacks_of(sum, metrics[i]));
}

TEST(a_long_history_is_thinned_out_and_keeps_its_peak_and_its_end)
{
    enum { READINGS = 1100, PEAK_AT = 77 };
    const Profile *low = load_bytes(file_bytes(SERIES "1.pb.gz"));
    const Profile *high = load_bytes(file_bytes(SERIES "3.pb.gz"));
    HeapHistory *history = heap_history_new();
    for (int second = 0; second < READINGS; second++)
        heap_history_add(history, second == PEAK_AT ? high : low, second * SERIES_TICKS);
    const Profile *profile = keep_profile(heap_history_profile(history));
    heap_history_free(history);
    ck_assert_uint_lt(profile->heaps.at[0].moments.count, READINGS / 2);
    ck_assert_double_eq(ARRAY_LAST(&profile->heaps.at[0].moments).time,
                        (READINGS - 1) * SERIES_TICKS);
    ck_assert_double_eq(grand_total(profile, "peak"), grand_total(high, "inuse_space"));
    const CallTree *after = tree_of_range(profile, PEAK_AT + 1, READINGS, false);
    ck_assert_str_eq(stacks_of_tree(after, metric_of(profile, "peak")),
                     stacks_of(low, "inuse_space"));
}

static const char *jemalloc_dump(const char *name, unsigned stack_top, const char *entries)
{
    return scratch_file(
        name, keep_string(string_format("--- symbol\n0x0000000000000010 keep\n0x0000000000000020 "
                                        "warm\n---\n--- heap\nheap_v2/1\n%s\nMAPPED_LIBRARIES:\n"
                                        "7000-%x rw-p 00000000 00:00 0 [stack]\n",
                                        entries, stack_top)));
}

#define HOLDS(address, thread, bytes) \
    "@ " address "\n t*: 1: " bytes " [0: 0]\n " thread ": 1: " bytes " [0: 0]\n"

TEST(the_dumps_of_one_jemalloc_process_follow_their_numbers_and_do_not_add_up)
{
    const char *const names[] = {
        jemalloc_dump("jeprof.7.10.f.heap", 0x8000,
                      HOLDS("0x11", "t0", "30") HOLDS("0x11", "t1", "5")),
        jemalloc_dump("jeprof.7.9.i1.heap", 0x8000,
                      HOLDS("0x11", "t0", "20") HOLDS("0x21", "t1", "70")),
        jemalloc_dump("jeprof.7.0.i0.heap", 0x8000, HOLDS("0x11", "t0", "10"))};
    Profile *sum = load_files(names, COUNT_OF(names));
    ck_assert(heap_series_from_files(sum));
    ck_assert_str_eq(stacks_of(sum, "inuse_space"), "keep 35\n");
    ck_assert_str_eq(stacks_of(sum, "peak"), "keep 20\nwarm 70\n");
    ck_assert_uint_eq(thread_count(sum), 2);
    assert_contains(warnings_of(sum), "shown a second apart");
}

TEST_EACH(the_dumps_of_a_forked_child_or_a_replica_stay_a_sum, 2)
{
    const char *const names[] = {
        jemalloc_dump("jeprof.7.0.i0.heap", 0x8000, HOLDS("0x11", "t0", "10")),
        jemalloc_dump(_i ? "jeprof.7.1.i1.heap" : "jeprof.8.1.i1.heap", _i ? 0x9000 : 0x8000,
                      HOLDS("0x11", "t0", "20"))};
    Profile *sum = load_files(names, COUNT_OF(names));
    ck_assert(!heap_series_from_files(sum));
    ck_assert_double_eq(grand_total(sum, "inuse_space"), 30);
}
