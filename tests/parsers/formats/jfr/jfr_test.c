#include "support/fixture.h"

#define LEDGER "data/jfr/ledger.jfr"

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
    double on_lines = 0;
    for (size_t row = 0; row < profile->lines.lines.count; row++) {
        if (profile->lines.lines.at[row].place.function == compound)
            on_lines += matrix_get(&profile->lines.costs, row, metric_of(profile, "samples"));
    }
    ck_assert_double_eq(on_lines, 115);
    assert_lacks(stacks_of(profile, "samples"), "0x");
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
    Buffer strings, elements;
    char string_count, element_count;
} JfrWriter;

enum { LONG = 10, STRING, SETTING, EXECUTION, ALLOCATION, NEW_BUFFER, OUTSIDE_BUFFER };

static void put_word(JfrWriter *recording, const char *word)
{
    buffer_format(&recording->strings, "\3%c%s", (char)strlen(word), word);
    ARRAY_PUSH(&recording->elements, recording->string_count++);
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
    put_element(&recording, true, "jdk.ObjectAllocationSample", ALLOCATION);
    put_element(&recording, false, "weight", LONG);
    put_element(&recording, true, "jdk.ObjectAllocationInNewTLAB", NEW_BUFFER);
    put_element(&recording, false, "tlabSize", LONG);
    put_element(&recording, true, "jdk.ObjectAllocationOutsideTLAB", OUTSIDE_BUFFER);
    put_element(&recording, false, "allocationSize", LONG);

    Buffer body = {0};
    buffer_append(&body, (Text){"\0\0\0\0", 4});
    ARRAY_PUSH(&body, recording.string_count);
    buffer_append(&body, buffer_text(&recording.strings));
    buffer_append(&body, (Text){(const char[]){1, 0, recording.element_count}, 3}); /* The root. */
    buffer_append(&body, buffer_text(&recording.elements));
    put_event(into, buffer_text(&body));
    ARRAY_FREE(&body);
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
    const Profile *profile = load_bytes(recording_of("\15\1;\15\3;\14\15\3\6period\5\00520 ms"));
    ck_assert_double_eq(grand_total(profile, "time"), 40e6);
    ck_assert_double_eq(grand_total(profile, "samples"), 2);
    ck_assert_double_eq(profile->samples.at[1].start - profile->samples.at[0].start, 2e9);
}

TEST(an_interval_of_cache_misses_is_no_time)
{
    const Profile *profile = load_bytes(
        recording_of("\14\1\3\5event\3\14cache-misses;\14\15\3\10interval\3\003999;\15\1"));
    ck_assert_uint_eq(profile->metric_count, 1);
}

TEST(buffer_events_count_only_without_allocation_samples)
{
    ck_assert_double_eq(grand_total(load_bytes(recording_of("\17\1;\20\2")), "alloc"), 3);
    ck_assert_double_eq(grand_total(load_bytes(recording_of("\17\1;\20\2;\16\4")), "alloc"), 4);
}

TEST(an_event_that_lacks_a_field_is_refused)
{
    assert_contains(refusal_of_bytes(recording_of("\15\1;\15")), "damaged jdk.ExecutionSample");
}
