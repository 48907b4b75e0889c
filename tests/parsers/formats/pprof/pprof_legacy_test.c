#include "support/fixture.h"

#include <math.h>

TEST(go_names_its_frames_and_labels_in_comments)
{
    const Profile *profile = load_file("data/pprof-legacy/goroutine.txt");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_str_eq(label_totals_of(profile, "tenant", "goroutine"), " 1\nacme 3\nglobex 1\n");
    ck_assert_str_eq(lines_of(profile, "main.notify", "goroutine"), "30 4 4\n");
}

TEST(a_go_heap_is_scaled_by_half_its_stated_rate)
{
    const Profile *profile = load_text("heap profile: 1: 1000 [2: 2000] @ heap/2000\n"
                                       "1: 1000 [2: 2000] @ 0x11\n#\t0x10\tmain.f+0x1\t/a.go:3\n");
    ck_assert_double_eq(self_of(profile, "main.f", "inuse_space"), trunc(1000 / (1 - exp(-1))));
    ck_assert_double_eq(self_of(profile, "main.f", "alloc_objects"), 3);
    ck_assert_str_eq(metric_name(profile, profile_default_metric(profile)).at, "inuse_space");
}

TEST(contention_is_scaled_by_the_clock_and_the_period)
{
    const Profile *profile = load_text("--- mutex:\ncycles/second=2000000000\nsampling period=5\n"
                                       "400 3 @ 0x11\n#\t0x10\tmain.f+0x1\t/a.go:3\n");
    ck_assert_double_eq(grand_total(profile, "delay"), 1000);
    ck_assert_double_eq(grand_total(profile, "contentions"), 15);
}

TEST(entries_that_fall_short_of_the_total_are_incomplete)
{
    ck_assert(
        load_text("goroutine profile: total 5\n2 @ 0x11\n#\t0x10\tmain.f\t/a.go:3\n")->incomplete);
}

TEST(jemalloc_divides_a_stack_among_threads_and_its_own_frames_go)
{
    const Profile *profile =
        load_text("--- symbol\n0x0000000000000011 je_malloc<0000000000023910>\n0x0000000000000020 "
                  "main--grow[inline]\n---\n"
                  "--- heap\nheap_v2/100\n  t*: 3: 300 [0: 0]\n  t0: 2: 200 [0: 0]\n"
                  "@ 0x11 0x21\n  t*: 3: 300 [0: 0]\n  t0: 2: 200 [0: 0]\n  t1: 1: 100 [0: 0]\n");
    ck_assert_double_eq_tol(self_of(profile, "grow", "inuse_space"), 300 / (1 - exp(-1)), 1e-6);
    ck_assert_double_eq(total_of(profile, "main", "inuse_space"),
                        grand_total(profile, "inuse_space"));
    ck_assert_uint_eq(thread_count(profile), 2);
    ck_assert_uint_eq(profile->metric_count, 2);
}

TEST(absent_binaries_are_named_in_a_warning)
{
    const Profile *profile =
        load_text("heap profile: 1: 8 [4: 32] @ heapprofile\n1: 8 [4: 32] @ 0x2010 0x1010\n"
                  "--- Memory map: ---\nbuild=/nowhere\n1000-2000: $build/app\n"
                  "2000-3000 r-xp 00000000 00:00 5 /nowhere/libtcmalloc.so.4\n");
    ck_assert_str_eq(stacks_of(profile, "alloc_space"), "[unknown in app] 32\n");
    assert_contains(warnings_of(profile), "only addresses in libtcmalloc.so.4, app");
}

TEST_EACH(a_cpu_profile_has_words_of_any_size_and_order, 4)
{
    static const uint64_t words[] = {0,      3,      0, 10000, 0,      7, 3, 0x1010,
                                     0x1010, 0x2010, 1, 1,     0x2010, 0, 1, 0};
    const size_t size = _i % 2 ? 4 : 8;
    Buffer bytes = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        for (size_t j = 0; j < size; j++)
            ARRAY_PUSH(&bytes, (char)(words[i] >> 8 * (_i / 2 ? size - 1 - j : j)));
    }
    buffer_append(&bytes, text_of("1000-2000: /nowhere/lib\n2000-3000: /nowhere/app\n"));
    const Profile *profile = load_bytes(buffer_text(&bytes));
    ARRAY_FREE(&bytes);
    ck_assert_str_eq(stacks_of(profile, "samples"),
                     "[unknown in app] 1\n[unknown in app];[unknown in lib] 7\n");
    ck_assert_double_eq(grand_total(profile, "cpu"), 8e7);
}
