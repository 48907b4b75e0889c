#include "parsers/formats/trace/trace_record.h"

#include "parsers/formats/dotnet.h"
#include "parsers/symbols/demangle.h"

#include <inttypes.h>
#include <math.h>

/* The record being written. */
typedef struct {
    Buffer *records;
    size_t start;
    double thread_duration;
    uint32_t line;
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

/* The keys under which tsc and V8 name the file that an event works on. */
static bool is_path_key(Text key)
{
    return text_is(key, "path") || text_is(key, "fileName") || text_is(key, "containingFileName") ||
           text_is(key, "jsFilePath") || text_is(key, "declarationFilePath");
}

/* Arguments that clang writes seldom or never. */
static void read_other_argument(Cursor *json, Draft *draft, Member *member)
{
    TraceRecord *event = event_of(draft);
    event->is_summary |= text_is(member->key, "avg ms");   /* clang's `Total ...` events. */
    event->is_sampled |= text_is(member->key, "funcLine"); /* Converted from Hermes. */
    const Text key = member->key;
    member->is_waiting = false;
    if (is_path_key(key) && !event->texts[TRACE_DETAIL].length) {
        event->names_a_file = true;
        read_argument(json, draft, TRACE_DETAIL);
    } else if (text_is(key, "filename") || text_is(key, "url")) {
        read_argument(json, draft, TRACE_FILE);
    } else if (text_is(key, "line") && cursor_kind(json) == CURSOR_NUMBER) {
        draft->line = number_to_uint32(cursor_number(json));
    } else {
        cursor_skip(json);
    }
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
        if (member.is_waiting)
            read_other_argument(json, draft, &member);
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

/* An event's category tells which tool wrote it, and so what its arguments mean. */
static void settle_category(const Draft *draft)
{
    TraceRecord *event = event_of(draft);
    const Text category = trace_text(event, TRACE_CATEGORY);
    if (text_is(category, "py-spy")) {
        event->is_sampled = true;
        event->line = draft->line;
    } else if (text_is(category, "sampleEvent")) {
        event->is_sampled = true;
        event->is_summary = dotnet_thread_state(trace_text(event, TRACE_NAME)) != NULL;
    } else if (text_is(category, "Trace")) {
        /* PyTorch marks the recording's window in a process that has a name for its number. */
        event->is_summary |= event->pid < 0;
    } else if (text_is(category, "critical path component")) {
        /* Bazel repeats some of its actions on a thread of their own. */
        event->is_summary = true;
    }
    if (!event->is_sampled)
        event->texts[TRACE_FILE].length = 0;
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
    settle_category(&draft);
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
