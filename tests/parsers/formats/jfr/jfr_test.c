#include "support/fixture.h"

#define LEDGER "data/jfr/ledger.jfr"
#define DEPOT "data/jfr/depot.jfr"

TEST(figures_are_those_of_the_jfr_tool)
{
    const Profile *profile = load_file(LEDGER);
    ck_assert_str_eq(profile->format, "jfr");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "samples"), 147);
    ck_assert_double_eq(self_of(profile, "bank.Ledger.compound", "samples"), 115);
    ck_assert_double_eq(grand_total(profile, "alloc"), 5584810168);
    ck_assert_double_eq(self_of(profile, "java.lang.Integer.toString", "alloc"), 523704);
    ck_assert_uint_eq(profile->samples.count, 247);
    ck_assert(text_is(thread_name(profile, 0), "auditor"));
}

TEST(methods_have_a_package_a_file_and_line_costs)
{
    const Profile *profile = load_file(LEDGER);
    const FunctionId compound = function_of(profile, "bank.Ledger.compound");
    ck_assert(text_is(function_module(profile->symbols, compound), "bank"));
    ck_assert(text_is(function_file(profile->symbols, compound), "bank/Ledger.java"));
    ck_assert_str_eq(lines_of(profile, "bank.Ledger.compound", "samples"), "6 115 115\n");
    ck_assert_str_eq(lines_of(profile, "bank.Ledger.statement", "samples"), "22 5 5\n23 1 27\n");
    assert_lacks(stacks_of(profile, "samples"), "0x");
}

TEST(inlined_frames_refer_to_their_callers)
{
    const Profile *profile = load_file(LEDGER);
    const MetricId samples = metric_of(profile, "samples");
    double inlined = 0;
    for (size_t record = 0; record < profile->records.count; record++) {
        const Record *at = &profile->records.at[record];
        const size_t on_machine = id_lists_get(&profile->locations.traces, at->trace).count;
        inlined += (double)(stack_depth(&profile->stacks, at->stack) - on_machine) *
                   weights_get(&profile->weights, record, samples);
    }
    ck_assert_double_eq(inlined, 91);
}

TEST(only_allocations_have_a_class)
{
    const Profile *profile = load_file(LEDGER);
    assert_contains(label_totals_of(profile, "class", "alloc"),
                    "byte[] 5583761320\njava.lang.String 1048848\n");
    assert_contains(label_totals_of(profile, "class", "samples"), " 147\n");
}

TEST(the_recording_has_its_date_and_duration)
{
    const Recording *recording = &load_file(LEDGER)->recordings.at[0];
    ck_assert_double_eq_tol(recording->date, 1798780139, 1);
    ck_assert_double_eq_tol(recording->duration, 1.5e9, 0.5e9);
}

/* The figures are sums of the durations that `jfr print --json` lists. */
TEST(waits_are_those_of_the_jfr_tool)
{
    const Profile *profile = load_file(DEPOT);
    assert_contains(label_totals_of(profile, "reason", "wait"),
                    "GC pause 11556913\nfile sync 13949201\nfile write 681432\n"
                    "monitor 119938912\n");
    ck_assert_double_eq(self_of(profile, "depot.Depot.pick", "wait"), 119938912);
    ck_assert_double_eq(total_of(profile, "depot.Depot.pick", "wait"), 119938912 + 729821802);
    ck_assert_double_eq(total_of(profile, "depot.Depot.askCourier", "wait"), 369535254);
    assert_contains(stacks_of(profile, "wait"), "(GC pause);G1Full;System.gc() 11556913\n");
    ck_assert_str_eq(metric_name(profile, profile_default_metric(profile)).at, "samples");
    ck_assert_uint_eq(profile->recordings.at[0].unread_events, EMPTY_STRING);
}

TEST(a_lambda_lies_in_the_file_of_its_class)
{
    const Profile *profile = load_file(DEPOT);
    const FunctionId lambda = function_of(profile, "depot.Depot$$Lambda$87.call");
    ck_assert_str_eq(function_file(profile->symbols, lambda).at, "depot/Depot.java");
}

TEST(a_wait_names_what_it_was_for)
{
    const char *resources = label_totals_of(load_file(DEPOT), "resource", "wait");
    assert_contains(resources, "depot.Depot$Shelf 119938912\n");
    assert_contains(resources, "labels.txt 14630633\n");
    assert_contains(resources, "localhost 369535254\n");
}

TEST(threads_without_work_are_idle_and_do_not_wait)
{
    const Profile *profile = load_file(DEPOT);
    assert_lacks(stacks_of(profile, "wait"), "getTask");
    assert_lacks(stacks_of(profile, "wait"), "awaitTermination");
    assert_contains(stacks_of(profile, "wait"), "ReentrantLock.lock");
    assert_lacks(stacks_of(profile, "idle"), "Depot.charge");
    ck_assert_double_eq(total_of(profile, "depot.Depot.main", "idle"), 1022814618);
    ck_assert_double_eq(self_of(profile, "jdk.internal.misc.Unsafe.park", "idle") +
                            self_of(profile, "jdk.internal.misc.Unsafe.park", "wait"),
                        8690259168 + 1022814618);
}

TEST(threads_of_one_name_stay_apart_and_one_thread_stays_one_in_every_chunk)
{
    static const char name[] = "pool-2-thread-2";
    Buffer file = {0};
    buffer_append(&file, file_bytes(DEPOT));
    buffer_append(&file, file_bytes(DEPOT));
    for (size_t i = 0; i < file.count; i++) {
        if (text_starts(text_after(buffer_text(&file), i), name))
            file.at[i + strlen(name) - 1] = '1';
    }
    keep(file.at, free);
    const Profile *profile = load_bytes(buffer_text(&file));
    ck_assert_uint_eq(thread_count(profile), thread_count(load_file(DEPOT)));
    assert_contains(label_totals_of(profile, "thread", "wait"), "pool-2-thread-1 #");
}

static Text with_second_chunk(size_t length)
{
    const Text chunk = file_bytes(LEDGER);
    Buffer both = {0};
    buffer_append(&both, chunk);
    buffer_append(&both, text_first(chunk, length));
    keep(both.at, free);
    return buffer_text(&both);
}

TEST(every_chunk_counts)
{
    ck_assert_double_eq(grand_total(load_bytes(with_second_chunk(SIZE_MAX)), "samples"), 2 * 147);
}

TEST_EACH(whole_chunks_survive_a_cut, 5)
{
    static const size_t lengths[] = {2, 60, 100, 20000, 110000};
    const Profile *profile = load_bytes(with_second_chunk(lengths[_i]));
    ck_assert(profile->incomplete);
    ck_assert_double_ge(grand_total(profile, "samples"), 147);
    assert_lacks(stacks_of(profile, "samples"), "[no stack]");
}

/* Writes a small recording, in which every number is below 128 and so takes one byte. */
typedef struct {
    Dict words;
    Buffer strings, elements;
    char element_count;
} JfrWriter;

enum {
    LONG = 10,
    STRING,
    SETTING,
    EXECUTION,
    ALLOCATION,
    NEW_BUFFER,
    OUTSIDE_BUFFER,
    WALL_CLOCK,
    CPU_TIME,
    LOST,
    SLEEP,
    MALLOC,
    FREE
};

static void put_word(JfrWriter *recording, const char *word)
{
    const uint32_t known = dict_count(&recording->words);
    const uint32_t number = dict_intern(&recording->words, text_of(word));
    if (number == known)
        buffer_format(&recording->strings, "\3%c%s", (char)strlen(word), word);
    ARRAY_PUSH(&recording->elements, (char)number);
}

static void put_element(JfrWriter *recording, bool is_class, const char *name, int type)
{
    put_word(recording, is_class ? "class" : "field");
    ARRAY_PUSH(&recording->elements, 2);
    put_word(recording, "name");
    put_word(recording, name);
    put_word(recording, is_class ? "id" : "class");
    put_word(recording, keep_string(string_format("%d", type)));
    ARRAY_PUSH(&recording->elements, 0);
    recording->element_count++;
}

/* The size is padded to two bytes. */
static void put_event(Buffer *into, Text body)
{
    ARRAY_PUSH(into, (char)((body.length + 2) | 0x80));
    ARRAY_PUSH(into, (char)((body.length + 2) >> 7));
    buffer_append(into, body);
}

static void put_metadata(Buffer *into)
{
    JfrWriter recording = {0};
    put_element(&recording, true, "long", LONG);
    put_element(&recording, true, "java.lang.String", STRING);
    put_element(&recording, true, "jdk.ActiveSetting", SETTING);
    put_element(&recording, false, "id", LONG);
    put_element(&recording, false, "name", STRING);
    put_element(&recording, false, "value", STRING);
    put_element(&recording, true, "jdk.ExecutionSample", EXECUTION);
    put_element(&recording, false, "startTime", LONG);
    put_element(&recording, false, "state", STRING);
    put_element(&recording, true, "jdk.ObjectAllocationSample", ALLOCATION);
    put_element(&recording, false, "weight", LONG);
    put_element(&recording, true, "jdk.ObjectAllocationInNewTLAB", NEW_BUFFER);
    put_element(&recording, false, "tlabSize", LONG);
    put_element(&recording, true, "jdk.ObjectAllocationOutsideTLAB", OUTSIDE_BUFFER);
    put_element(&recording, false, "allocationSize", LONG);
    put_element(&recording, true, "profiler.WallClockSample", WALL_CLOCK);
    put_element(&recording, false, "samples", LONG);
    put_element(&recording, true, "jdk.CPUTimeSample", CPU_TIME);
    put_element(&recording, false, "samplingPeriod", LONG);
    put_element(&recording, true, "jdk.CPUTimeSamplesLost", LOST);
    put_element(&recording, false, "lostSamples", LONG);
    put_element(&recording, true, "jdk.ThreadSleep", SLEEP);
    put_element(&recording, false, "startTime", LONG);
    put_element(&recording, false, "duration", LONG);
    put_element(&recording, true, "profiler.Malloc", MALLOC);
    put_element(&recording, false, "startTime", LONG);
    put_element(&recording, false, "address", LONG);
    put_element(&recording, false, "size", LONG);
    put_element(&recording, true, "profiler.Free", FREE);
    put_element(&recording, false, "startTime", LONG);
    put_element(&recording, false, "address", LONG);

    Buffer body = {0};
    buffer_append(&body, (Text){"\0\0\0\0", 4});
    ARRAY_PUSH(&body, (char)dict_count(&recording.words));
    buffer_append(&body, buffer_text(&recording.strings));
    buffer_append(&body, (Text){(const char[]){1, 0, recording.element_count}, 3}); /* The root. */
    buffer_append(&body, buffer_text(&recording.elements));
    put_event(into, buffer_text(&body));
    ARRAY_FREE(&body);
    dict_free(&recording.words);
    ARRAY_FREE(&recording.strings);
    ARRAY_FREE(&recording.elements);
}

/* Semicolons separate the events, which start with their type. */
static Text recording_of(const char *events)
{
    enum { HEADER_SIZE = 68, SIZE_END = 16 };
    const char header[HEADER_SIZE] = {'F', 'L', 'R', [5] = 2, [63] = 1, [67] = 1};
    Buffer file = {0};
    buffer_append(&file, (Text){header, HEADER_SIZE});
    put_metadata(&file);
    for (Text rest = text_of(events); rest.length;)
        put_event(&file, text_take_until(&rest, ';'));
    file.at[SIZE_END - 2] = (char)(file.count >> 8);
    file.at[SIZE_END - 1] = (char)file.count;
    keep(file.at, free);
    return buffer_text(&file);
}

TEST(a_known_period_gives_time)
{
    const Profile *profile =
        load_bytes(recording_of("\15\1\1;\15\3\1;\14\15\3\6period\5\00520 ms"));
    ck_assert_double_eq(grand_total(profile, "time"), 40e6);
    ck_assert_double_eq(grand_total(profile, "samples"), 2);
    ck_assert_double_eq(sample_at(profile, 1).start - sample_at(profile, 0).start, 2e9);
}

TEST(an_interval_of_cache_misses_is_no_time)
{
    const Profile *profile = load_bytes(
        recording_of("\14\1\3\5event\3\14cache-misses;\14\15\3\10interval\3\003999;\15\1\1"));
    ck_assert_uint_eq(profile->metric_count, 1);
}

TEST(buffer_events_count_only_without_allocation_samples)
{
    ck_assert_double_eq(grand_total(load_bytes(recording_of("\17\1;\20\2")), "alloc"), 3);
    ck_assert_double_eq(grand_total(load_bytes(recording_of("\17\1;\20\2;\16\4")), "alloc"), 4);
}

TEST(an_event_that_lacks_a_field_is_refused)
{
    assert_contains(refusal_of_bytes(recording_of("\15\1\1;\15")), "damaged jdk.ExecutionSample");
}

#define CPU_EVENT "\14\1\3\5event\3\3cpu;"
#define WALL_EVENT "\14\1\3\5event\3\4wall;"
#define DEFAULT_INTERVAL "\14\15\3\10interval\3\0010;"
#define WALL_OF_200_MS "\14\15\3\4wall\3\011200000000;"
#define ON_CPU "\15\1\3\15STATE_DEFAULT;"
#define RUNNABLE "\15\1\3\16STATE_RUNNABLE;"
#define SLEEPING "\15\1\3\16STATE_SLEEPING;"

TEST(wall_samples_stay_out_of_cpu_time)
{
    const Profile *profile = load_bytes(
        recording_of(CPU_EVENT DEFAULT_INTERVAL WALL_OF_200_MS ON_CPU RUNNABLE SLEEPING "\21\5"));
    ck_assert_str_eq(metric_name(profile, profile_default_metric(profile)).at, "time");
    ck_assert_double_eq(grand_total(profile, "time"), 10e6);
    ck_assert_double_eq(grand_total(profile, "samples"), 1);
    ck_assert_double_eq(grand_total(profile, "wall"), 7 * 200e6);
    ck_assert_double_eq(grand_total(profile, "wall_samples"), 7);
}

TEST(a_recording_of_the_wall_clock_has_no_cpu_time)
{
    const Profile *profile =
        load_bytes(recording_of(WALL_EVENT DEFAULT_INTERVAL RUNNABLE SLEEPING));
    ck_assert_uint_eq(profile_find_metric(profile, text_of("time")), NONE);
    ck_assert_double_eq(grand_total(profile, "wall"), 2 * 50e6);
    ck_assert_double_eq(grand_total(profile, "wait"), 50e6);
    ck_assert_double_eq(grand_total(profile, "samples"), 2);
}

TEST(a_wait_that_was_both_timed_and_sampled_counts_once)
{
#define SLEEPING_AT(second) "\15" second "\3\16STATE_SLEEPING;"
    Buffer file = {0};
    buffer_append(&file, recording_of(WALL_EVENT DEFAULT_INTERVAL SLEEPING_AT("\1")
                                          SLEEPING_AT("\3") SLEEPING_AT("\4") SLEEPING_AT("\5")));
    buffer_append(&file, recording_of("\24\2\3")); /* From 2 s to 5 s. */
    keep(file.at, free);
    assert_contains(label_totals_of(load_bytes(buffer_text(&file)), "reason", "wait"),
                    "blocked 100000000\nsleep 3000000000\n");
}

TEST(native_blocks_leak_unless_a_later_free_has_their_address)
{
    /* Address 1 is freed, by an event that comes first. Address 2 is freed and used again. */
    const Profile *profile =
        load_bytes(recording_of("\26\2\1;\25\1\1\20;\25\1\2\40;\25\3\2\100;\26\3\2;\26\4\7"));
    ck_assert_double_eq(grand_total(profile, "native_alloc"), 16 + 32 + 64);
    ck_assert_double_eq(grand_total(profile, "native_leaked"), 64);
    ck_assert_uint_eq(load_bytes(recording_of("\25\1\1\20"))->metric_count, 1);
}

TEST(each_chunk_has_the_interval_of_its_own_producer)
{
    Buffer file = {0};
    buffer_append(&file, recording_of("\14\15\3\6period\5\00520 ms;" RUNNABLE));
    buffer_append(&file, recording_of(CPU_EVENT DEFAULT_INTERVAL ON_CPU));
    buffer_append(&file, recording_of(ON_CPU));
    keep(file.at, free);
    ck_assert_double_eq(grand_total(load_bytes(buffer_text(&file)), "time"), 20e6 + 2 * 10e6);
}

TEST(cpu_time_samples_have_their_own_periods_and_losses)
{
    const Profile *profile = load_bytes(recording_of("\22\1;\22\2;\23\7"));
    ck_assert_double_eq(grand_total(profile, "cpu"), 3e9);
    ck_assert_double_eq(grand_total(profile, "cpu_samples"), 2);
    ck_assert_double_eq(profile->recordings.at[0].lost_samples, 7);
}

TEST(events_that_do_not_count_are_listed_commonest_first)
{
    const Profile *profile = load_bytes(recording_of("\17\1;\20\2;\20\2;\16\4"));
    ck_assert_str_eq(profile_text(profile, profile->recordings.at[0].unread_events).at,
                     "jdk.ObjectAllocationOutsideTLAB (2), jdk.ObjectAllocationInNewTLAB (1)");
}
