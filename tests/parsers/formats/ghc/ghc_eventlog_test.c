#include "support/heaps.h"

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

static void append_number(Buffer *log, uint64_t number, int size)
{
    while (size--)
        ARRAY_PUSH(log, (char)(number >> 8 * size));
}

typedef struct {
    uint16_t type;
    uint64_t time;
    Text fields;
} Event;

#define FIELDS(bytes)              \
    {                              \
        (bytes), sizeof(bytes) - 1 \
    }

/* Every type is declared with a size of its own in each event. */
static const Profile *load_events(const Event *events, size_t count)
{
    Buffer log = {0};
    buffer_append(&log, text_of("hdrbhetb"));
    for (const Event *event = events; event < events + count; event++) {
        buffer_append(&log, (Text){"etb", 4});
        append_number(&log, event->type, 2);
        buffer_append(&log, (Text)FIELDS("\xff\xff" NO_TEXTS "ete\0"));
    }
    buffer_append(&log, text_of("hetehdredatb"));
    for (const Event *event = events; event < events + count; event++) {
        append_number(&log, event->type, 2);
        append_number(&log, event->time, 8);
        append_number(&log, event->fields.length, 2);
        buffer_append(&log, event->fields);
    }
    append_number(&log, 0xffff, 2);
    keep(log.at, free);
    return load_bytes(buffer_text(&log));
}

enum { GC_START = 9, GC_END, BLOCK = 18, GC_STATISTICS = 53 };
enum { BEGIN = 162, LABEL = 164, END, BIOGRAPHY, INFO_TABLE = 169 };

#define HOLDS(bytes, label) FIELDS("\0\0\0\0\0\0\0\0" bytes label "\0")

TEST(an_info_table_is_named_by_its_place_in_the_source)
{
    const Event events[] = {
        {INFO_TABLE, 0,
         FIELDS("\0\0\0\0\0\0\x4a\x10"
                "sat_s1_info\0"
                "15\0Int\0tally\0Main\0Leak.hs:16:9-40\0")},
        {BEGIN, 0, {0}},
        {LABEL, 0, HOLDS("\7", "0x4a10")},
        {LABEL, 0, HOLDS("\2", "0x5000")},
    };
    const Profile *profile = load_events(events, COUNT_OF(events));
    ck_assert_double_eq(self_of(profile, "Main.tally", "peak"), 7);
    ck_assert_uint_eq(function_line(profile->symbols, function_of(profile, "Main.tally")), 16);
    ck_assert_double_eq(self_of(profile, "0x5000", "peak"), 2);
}

TEST(a_biography_has_the_times_of_its_eras_not_of_the_exit)
{
    const Event events[] = {
        {BIOGRAPHY, 100, FIELDS(AT_ZERO "\0\0\0\0\0\0\0\x19")},
        {LABEL, 100, HOLDS("\x08", "DRAG")},
        {END, 100, {0}},
    };
    ck_assert_double_eq(grand_total(load_events(events, COUNT_OF(events)), "live"), 6);
}

TEST(a_pause_counts_once_however_many_capabilities_log_it)
{
    const Event events[] = {
        {BLOCK, 0, FIELDS("\0\0\0\0" AT_ZERO "\0\1")},
        {GC_START, 12, {0}},
        {GC_END, 31, {0}},
        {BLOCK, 0, FIELDS("\0\0\0\0" AT_ZERO "\0\0")},
        {GC_START, 10, {0}},
        {GC_STATISTICS, 30, FIELDS("\0\0\0\0\0\1")},
        {GC_END, 30, {0}},
        {GC_START, 50, {0}},
        {GC_STATISTICS, 54, FIELDS("\0\0\0\0\0\0")},
        {GC_END, 54, {0}},
        {GC_START, 70, {0}},
    };
    const Profile *profile = load_events(events, COUNT_OF(events));
    ck_assert_str_eq(stacks_of(profile, "wait"),
                     "(GC pause);generation 0 4\n(GC pause);generation 1 21\n");
    ck_assert_str_eq(label_totals_of(profile, "reason", "wait"), "GC pause 25\n");
}

TEST(a_plain_log_has_pauses_and_lists_what_was_not_read)
{
    const Profile *profile = load_file("data/ghc-eventlog/plain.eventlog.gz");
    ck_assert_uint_eq(profile->metric_count, 1);
    ck_assert_double_gt(self_of(profile, "generation 1", "wait"), 0);
    assert_contains(profile_text(profile, profile->recordings.at[0].unread_events).at,
                    "Run thread (");
}
