#include "support/fixture.h"

static const char time_sample[] = "data/ghc-eventlog/time.eventlog";

TEST(each_tick_is_a_sample_in_time)
{
    const Profile *profile = load_file(time_sample);
    ck_assert_str_eq(profile->format, "ghc-eventlog");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_uint_eq(profile->samples.count, 1004);
    ck_assert_double_eq(total_of(profile, "MAIN.MAIN", "time"), 1004e6);
    ck_assert_double_eq(self_of(profile, "GC.GC", "samples"), 200);
    ck_assert_double_eq(self_of(profile, "Buffer.append", "time"), 136e6);
    ck_assert_str_eq(thread_name(profile, 0).at, "capability 0");
}

TEST(the_largest_census_is_a_further_metric)
{
    const Profile *profile = load_file("data/ghc-eventlog/heap.eventlog.gz");
    ck_assert_double_eq(grand_total(profile, "samples"), 1325);
    ck_assert_double_eq(grand_total(profile, "peak"), 18305504);
}

TEST(a_log_without_its_end_is_incomplete)
{
    const Text bytes = file_bytes(time_sample);
    const Profile *profile = load_bytes(text_first(bytes, bytes.length - 1));
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "samples"), 1004);
}

#define NO_TEXTS "\0\0\0\0\0\0\0\0"
#define HEADER                                                             \
    "hdrbhetbetb\0\0\xa4\xff\xff" NO_TEXTS "ete\0etb\0\0\xa2\0\0" NO_TEXTS \
    "ete\0etb\0\0\xa3\xff\xff" NO_TEXTS "ete\0hetehdredatb"
#define AT_ZERO "\0\0\0\0\0\0\0\0"
#define CENSUS "\0\xa2" AT_ZERO
#define HOLDING(bytes, label) "\0\xa4" AT_ZERO "\0\x0b\0\0\0\0\0\0\0\0" bytes label "\0"
#define LOG(events) ((Text){HEADER events "\xff\xff", sizeof HEADER events + 1})

TEST(a_heap_profile_by_label_needs_no_cost_centres)
{
    const Profile *profile = load_bytes(LOG(CENSUS HOLDING("\4", "X") CENSUS HOLDING("\2", "X")
                                                HOLDING("\3", "Y") CENSUS HOLDING("\1", "Z")));
    ck_assert_str_eq(stacks_of(profile, "peak"), "X 2\nY 3\n");
}

TEST(logs_that_cannot_be_read_say_why)
{
    assert_contains(refusal_of_bytes(LOG(CENSUS)), "no samples; build with -prof");
    assert_contains(refusal_of_bytes(LOG("\0\7")), "event 7 is not in the header");
    assert_contains(refusal_of_bytes(LOG("\0\xa4" AT_ZERO "\0\1\0")), "shorter than its fields");
    assert_contains(refusal_of_bytes(LOG("\0\xa3" AT_ZERO "\0\x0e\0" AT_ZERO "\1\0\0\0\5")),
                    "cost centre 5 was never defined");
}

TEST(the_log_gives_the_facts_of_the_run)
{
    const Profile *profile = load_file(time_sample);
    const Recording recording = profile->recordings.at[0];
    assert_contains(profile_text(profile, recording.profiler).at, "GHC-");
    assert_contains(profile_text(profile, recording.command).at, "+RTS");
    ck_assert_double_eq(recording.interval, 1e6);
    ck_assert_double_ge(recording.duration, 1004e6);
    ck_assert_double_gt(recording.date, 1e9);
    ck_assert_uint_ne(recording.unread_events, EMPTY_STRING);
}
