#include "parsers/trace/trace_record.h"

#include <inttypes.h>
#include <math.h>

typedef enum { NAME, CATEGORY, DETAIL, GIVEN_NAME, DATA, FRAME, TEXT_COUNT } TextKind;

/* A record is its texts, and then this. */
typedef struct {
    TraceFigures figures;
    struct {
        uint32_t offset, length;
    } texts[TEXT_COUNT];
} Trailer;

/* The record being written. */
typedef struct {
    Buffer *records;
    size_t start;
    Trailer trailer;
} Draft;

static inline void keep_text(Draft *draft, TextKind kind, Text text)
{
    draft->trailer.texts[kind].offset = (uint32_t)(draft->records->count - draft->start);
    draft->trailer.texts[kind].length = (uint32_t)text.length;
    buffer_append(draft->records, text);
}

static inline Text text_in(const char *record, const Trailer *trailer, TextKind kind)
{
    return (Text){record + trailer->texts[kind].offset, trailer->texts[kind].length};
}

static bool carries_cpu_profile(Text name)
{
    return text_is(name, "ProfileChunk") || text_is(name, "Profile") || text_is(name, "CpuProfile");
}

/* Any program may put anything in `args`, so other types pass. */
static inline void read_argument(Cursor *json, Draft *draft, TextKind kind)
{
    if (cursor_kind(json) == CURSOR_STRING)
        keep_text(draft, kind, cursor_string(json));
    else
        cursor_skip(json);
}

static bool may_carry_cpu_profile(const Draft *draft)
{
    return !draft->trailer.texts[NAME].length ||
           carries_cpu_profile(text_in(draft->records->at + draft->start, &draft->trailer, NAME));
}

static void read_arguments(Cursor *json, Draft *draft)
{
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "detail")) {
            read_argument(json, draft, DETAIL);
        } else if (text_is(key, "name")) {
            read_argument(json, draft, GIVEN_NAME);
        } else if (text_is(key, "data") && may_carry_cpu_profile(draft)) {
            keep_text(draft, DATA, cursor_raw(json));
        } else {
            /* clang's `Total ...` events repeat time that is counted elsewhere. */
            draft->trailer.figures.is_summary |= text_is(key, "avg ms");
            cursor_skip(json);
        }
    }
}

static TraceId read_label(Cursor *json, TraceScanner *scanner)
{
    const Text label = cursor_label(json);
    Text rest = label;
    uint64_t number;
    if (number_take_unsigned(&rest, &number) && !rest.length && number <= INT64_MAX)
        return (TraceId)number;
    return -1 - (TraceId)dict_intern(&scanner->labels, label);
}

CURSOR_INLINE TraceId read_id(Cursor *json, TraceScanner *scanner)
{
    TraceId id;
    return cursor_take_digits(json, &id) ? id : read_label(json, scanner);
}

void trace_append_id(const TraceScanner *scanner, TraceId id, Buffer *into)
{
    if (id >= 0)
        buffer_format(into, "%" PRId64, id);
    else
        buffer_append(into, dict_text(&scanner->labels, (uint32_t)(-1 - id)));
}

static void read_event(Cursor *json, TraceScanner *scanner, Draft *draft)
{
    TraceFigures *event = &draft->trailer.figures;
    double thread_duration = NAN;
    event->time = event->duration = NAN;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "pid")) {
            event->pid = read_id(json, scanner);
        } else if (text_is(key, "tid")) {
            event->tid = read_id(json, scanner);
        } else if (text_is(key, "ph")) {
            const Text phase = cursor_string(json);
            event->phase = (char)(phase.length ? *phase.at : 0);
        } else if (text_is(key, "ts")) {
            event->time = cursor_quoted_number(json);
        } else if (text_is(key, "dur")) {
            event->duration = cursor_quoted_number(json);
        } else if (text_is(key, "name")) {
            keep_text(draft, NAME,
                      cursor_kind(json) == CURSOR_STRING ? cursor_string(json)
                                                         : cursor_label(json));
        } else if (text_is(key, "args") && cursor_kind(json) == CURSOR_OBJECT) {
            read_arguments(json, draft);
        } else if (text_is(key, "cat")) {
            read_argument(json, draft, CATEGORY);
        } else if (text_is(key, "tdur")) {
            thread_duration = cursor_quoted_number(json);
        } else if (text_is(key, "id")) {
            event->id = read_id(json, scanner);
        } else if (text_is(key, "sf")) {
            keep_text(draft, FRAME, cursor_label(json));
        } else {
            cursor_skip(json);
        }
    }
    if (isnan(event->duration))
        event->duration = thread_duration;
}

/* Perfetto gives an event that had not ended the length -1. Asynchronous events are not time on a
 * thread, but clang 19 writes its headers so. */
bool trace_record_is_timed(const TraceRecord *event)
{
    const TraceFigures *is = &event->is;
    if (is->phase == 'X')
        return !isnan(is->duration) && is->duration != 0 && is->duration != -1 && !is->is_summary;
    return is->phase == 'B' || is->phase == 'E' ||
           ((is->phase == 'b' || is->phase == 'e') && text_is(event->category, "Source"));
}

static void check_times(Input *input, Text record)
{
    const TraceRecord event = trace_record_unpack(record);
    if (!trace_record_is_timed(&event))
        return;
    if (!(fabs(event.is.time) < WEIGHT_LIMIT))
        input_fail(input, "an event has no time, or one out of range");
    else if (event.is.phase == 'X')
        check_weight(input, event.is.duration);
}

bool trace_record_produce(void *state, Cursor *json, Buffer *records)
{
    TraceScanner *scanner = state;
    if (!cursor_item(json))
        return false;
    Draft draft = {.records = records, .start = records->count};
    read_event(json, scanner, &draft);
    BUFFER_APPEND_VALUE(records, draft.trailer);
    const TraceFigures *event = &draft.trailer.figures;
    const bool is_usual = event->time >= 0 && event->time < WEIGHT_LIMIT && event->duration >= 0 &&
                          event->duration < WEIGHT_LIMIT;
    if (scanner->checks_times && !is_usual && cursor_ok(json))
        check_times(json->input, text_after(buffer_text(records), draft.start));
    if (cursor_ok(json))
        return true;
    records->count = draft.start;
    scanner->ended_inside_event = true;
    return false;
}

TraceRecord trace_record_unpack(Text record)
{
    Trailer trailer;
    memcpy(&trailer, text_end(record) - sizeof trailer, sizeof trailer);
    return (TraceRecord){
        .is = trailer.figures,
        .name = text_in(record.at, &trailer, NAME),
        .category = text_in(record.at, &trailer, CATEGORY),
        .detail = text_in(record.at, &trailer, DETAIL),
        .given_name = text_in(record.at, &trailer, GIVEN_NAME),
        .data = text_in(record.at, &trailer, DATA),
        .frame = text_in(record.at, &trailer, FRAME),
    };
}

bool trace_record_has_cpu_profile(const TraceRecord *event)
{
    return (event->is.phase == 'P' || event->is.phase == 'I' || event->is.phase == 'i') &&
           text_starts(event->data, "{") && carries_cpu_profile(event->name);
}
