#include "parsers/formats/trace/trace_record.h"

#include "parsers/symbols/demangle.h"

#include <inttypes.h>
#include <math.h>

/* The record being written. */
typedef struct {
    Buffer *records;
    size_t start;
    double thread_duration;
} Draft;

/* It moves when a text is kept. */
static inline TraceRecord *event_of(const Draft *draft)
{
    return (void *)(draft->records->at + draft->start);
}

/* A blank follows each text, so that a name and its detail mostly lie there as one label. */
ALWAYS_INLINE void keep_text(Draft *draft, TraceText kind, Text text)
{
    Buffer *records = draft->records;
    event_of(draft)->texts[kind].offset = (uint32_t)(records->count - draft->start);
    event_of(draft)->texts[kind].length = (uint32_t)text.length;
    ARRAY_RESERVE(records, records->count + text.length + 1);
    char *copy = records->at + records->count;
    records->count += text.length + 1;
    copy[text.length] = ' ';
    if (text.length)
        memcpy(copy, text.at, text.length);
}

static bool carries_cpu_profile(Text name)
{
    return text_is(name, "ProfileChunk") || text_is(name, "Profile") || text_is(name, "CpuProfile");
}

/* Any program may put anything in `args`, so other types pass. */
ALWAYS_INLINE void read_argument(Cursor *json, Draft *draft, TraceText kind)
{
    if (cursor_kind(json) == CURSOR_STRING)
        keep_text(draft, kind, cursor_string(json));
    else
        cursor_skip(json);
}

ALWAYS_INLINE bool may_carry_cpu_profile(const Draft *draft)
{
    const Text name = trace_text(event_of(draft), TRACE_NAME);
    return !name.length || carries_cpu_profile(name);
}

ALWAYS_INLINE void read_arguments(Cursor *json, Draft *draft)
{
    CURSOR_EACH_MEMBER (json, member) {
        if (cursor_claim(json, &member, "detail"))
            read_argument(json, draft, TRACE_DETAIL);
        if (cursor_claim(json, &member, "name"))
            read_argument(json, draft, TRACE_GIVEN_NAME);
        if (cursor_claim(json, &member, "data")) {
            if (may_carry_cpu_profile(draft))
                keep_text(draft, TRACE_DATA, cursor_raw(json));
            else
                cursor_skip(json);
        }
        /* clang's `Total ...` events repeat time that is counted elsewhere. */
        event_of(draft)->is_summary |= member.is_waiting && text_is(member.key, "avg ms");
    }
}

static TraceNumber read_label(Cursor *json, TraceScanner *scanner)
{
    const Text label = cursor_label(json);
    Text rest = label;
    uint64_t number;
    if (number_take_unsigned(&rest, &number) && !rest.length && number <= INT64_MAX)
        return (TraceNumber)number;
    return -1 - (TraceNumber)dict_intern(&scanner->labels, label);
}

ALWAYS_INLINE TraceNumber read_id(Cursor *json, TraceScanner *scanner)
{
    TraceNumber id;
    return cursor_take_digits(json, &id) ? id : read_label(json, scanner);
}

void trace_append_id(const TraceScanner *scanner, TraceNumber id, Buffer *into)
{
    if (id >= 0)
        buffer_format(into, "%" PRId64, id);
    else
        buffer_append(into, dict_text(&scanner->labels, (uint32_t)(-1 - id)));
}

/* Keys that clang does not write. */
ALWAYS_INLINE void read_other_members(Cursor *json, TraceScanner *scanner, Draft *draft,
                                      Member *member)
{
    if (cursor_claim(json, member, "cat"))
        read_argument(json, draft, TRACE_CATEGORY);
    if (cursor_claim(json, member, "tdur"))
        draft->thread_duration = cursor_quoted_number(json);
    if (cursor_claim(json, member, "id"))
        event_of(draft)->id = read_id(json, scanner);
    if (cursor_claim(json, member, "sf"))
        keep_text(draft, TRACE_FRAME, cursor_label(json));
}

ALWAYS_INLINE void read_event(Cursor *json, TraceScanner *scanner, Draft *draft)
{
    CURSOR_EACH_MEMBER (json, member) {
        if (cursor_claim(json, &member, "pid"))
            event_of(draft)->pid = read_id(json, scanner);
        if (cursor_claim(json, &member, "tid"))
            event_of(draft)->tid = read_id(json, scanner);
        if (cursor_claim(json, &member, "ph")) {
            const Text phase = cursor_string(json);
            event_of(draft)->phase = (char)(phase.length ? *phase.at : 0);
        }
        if (cursor_claim(json, &member, "ts"))
            event_of(draft)->time = cursor_quoted_number(json);
        if (cursor_claim(json, &member, "dur"))
            event_of(draft)->duration = cursor_quoted_number(json);
        if (cursor_claim(json, &member, "name"))
            keep_text(draft, TRACE_NAME, cursor_label(json));
        if (cursor_claim(json, &member, "args")) {
            if (cursor_kind(json) == CURSOR_OBJECT)
                read_arguments(json, draft);
            else
                cursor_skip(json);
        }
        if (member.is_waiting)
            read_other_members(json, scanner, draft, &member);
    }
    if (isnan(event_of(draft)->duration))
        event_of(draft)->duration = draft->thread_duration;
}

/* Every pass repeats the symbol of the event that it runs in, which would give each pair of pass
 * and function a row, and the pass as a whole none. Demangling is slow, so an event that clang
 * would not have written by default goes without as well. */
static bool names_its_symbol(const TraceRecord *event)
{
    const double default_granularity = 500;
    return text_is(trace_text(event, TRACE_NAME), "OptFunction") ||
           (text_starts(trace_text(event, TRACE_NAME), "PassManager<") &&
            event->duration >= default_granularity);
}

static void settle_symbol(TraceScanner *scanner, Draft *draft)
{
    const Text detail = trace_text(event_of(draft), TRACE_DETAIL);
    if (!text_starts(detail, "_Z") && !text_starts(detail, "(_Z"))
        return;
    if (!names_its_symbol(event_of(draft)))
        event_of(draft)->texts[TRACE_DETAIL].length = 0;
    else if (*detail.at == '_' && demangle(&scanner->symbol, detail))
        keep_text(draft, TRACE_DETAIL, buffer_text(&scanner->symbol));
}

static void check_times(Input *input, const TraceRecord *event)
{
    if (!trace_record_is_timed(event))
        return;
    if (!(fabs(event->time) < WEIGHT_LIMIT))
        input_fail(input, "an event has no time, or one out of range");
    else if (event->phase == 'X')
        check_weight(input, event->duration);
}

static void add_record(TraceScanner *scanner, Cursor *json, Buffer *records)
{
    Draft draft = {.records = records, .start = records->count, .thread_duration = NAN};
    *RECORD_ADD(records, TraceRecord) = (TraceRecord){.time = NAN, .duration = NAN};
    read_event(json, scanner, &draft);
    settle_symbol(scanner, &draft);
    record_pad(records);
    TraceRecord *event = event_of(&draft);
    event->size = (uint32_t)(records->count - draft.start);
    const bool is_usual = event->time >= 0 && event->time < WEIGHT_LIMIT && event->duration >= 0 &&
                          event->duration < WEIGHT_LIMIT;
    if (scanner->checks_times && !is_usual && cursor_ok(json))
        check_times(json->input, event);
    if (!cursor_ok(json)) {
        records->count = draft.start;
        scanner->is_done = scanner->ended_inside_event = true;
    }
}

void trace_record_produce(void *state, Cursor *json, Buffer *records, size_t enough)
{
    TraceScanner *scanner = state;
    while (!scanner->is_done && records->count < enough) {
        if (cursor_item(json))
            add_record(scanner, json, records);
        else
            scanner->is_done = true;
    }
}

bool trace_record_has_cpu_profile(const TraceRecord *event)
{
    return (event->phase == 'P' || event->phase == 'I' || event->phase == 'i') &&
           text_starts(trace_text(event, TRACE_DATA), "{") &&
           carries_cpu_profile(trace_text(event, TRACE_NAME));
}
