#include "parsers/trace/trace_record.h"

#include <inttypes.h>
#include <math.h>

static bool carries_cpu_profile(Text name)
{
    return text_is(name, "ProfileChunk") || text_is(name, "Profile") || text_is(name, "CpuProfile");
}

/* Any program may put anything in `args`, so other types pass. */
static void read_argument(Cursor *json, Buffer *into)
{
    if (cursor_kind(json) == CURSOR_STRING)
        buffer_set(into, cursor_string(json));
    else
        cursor_skip(json);
}

static void read_arguments(Cursor *json, TraceRecord *event)
{
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "detail")) {
            read_argument(json, &event->detail);
        } else if (text_is(key, "name")) {
            read_argument(json, &event->given_name);
        } else if (text_is(key, "data") &&
                   (!event->name.count || carries_cpu_profile(buffer_text(&event->name)))) {
            buffer_set(&event->data, cursor_raw(json));
        } else {
            /* clang's `Total ...` events repeat time that is counted elsewhere. */
            event->is_summary |= text_is(key, "avg ms");
            cursor_skip(json);
        }
    }
}

static TraceId read_label(Cursor *json, TraceRecord *event)
{
    const Text label = cursor_label(json);
    Text rest = label;
    uint64_t number;
    if (number_take_unsigned(&rest, &number) && !rest.length && number <= INT64_MAX)
        return (TraceId)number;
    return -1 - (TraceId)dict_intern(&event->labels, label);
}

CURSOR_INLINE TraceId read_id(Cursor *json, TraceRecord *event)
{
    TraceId id;
    return cursor_take_digits(json, &id) ? id : read_label(json, event);
}

void trace_record_append_id(const TraceRecord *event, TraceId id, Buffer *into)
{
    if (id >= 0)
        buffer_format(into, "%" PRId64, id);
    else
        buffer_append(into, dict_text(&event->labels, (uint32_t)(-1 - id)));
}

void trace_record_read(Cursor *json, TraceRecord *event)
{
    event->phase = 0;
    event->is_summary = false;
    event->pid = event->tid = event->id = 0;
    event->time = event->duration = event->thread_duration = NAN;
    event->name.count = event->category.count = event->frame.count = 0;
    event->detail.count = event->given_name.count = event->data.count = 0;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "pid")) {
            event->pid = read_id(json, event);
        } else if (text_is(key, "tid")) {
            event->tid = read_id(json, event);
        } else if (text_is(key, "ph")) {
            const Text phase = cursor_string(json);
            event->phase = (char)(phase.length ? *phase.at : 0);
        } else if (text_is(key, "ts")) {
            event->time = cursor_quoted_number(json);
        } else if (text_is(key, "dur")) {
            event->duration = cursor_quoted_number(json);
        } else if (text_is(key, "name")) {
            buffer_set(&event->name, cursor_label(json));
        } else if (text_is(key, "args") && cursor_kind(json) == CURSOR_OBJECT) {
            read_arguments(json, event);
        } else if (text_is(key, "cat")) {
            read_argument(json, &event->category);
        } else if (text_is(key, "tdur")) {
            event->thread_duration = cursor_quoted_number(json);
        } else if (text_is(key, "id")) {
            event->id = read_id(json, event);
        } else if (text_is(key, "sf")) {
            buffer_set(&event->frame, cursor_label(json));
        } else {
            cursor_skip(json);
        }
    }
}

bool trace_record_has_cpu_profile(const TraceRecord *event)
{
    return (event->phase == 'P' || event->phase == 'I' || event->phase == 'i') &&
           text_starts(buffer_text(&event->data), "{") &&
           carries_cpu_profile(buffer_text(&event->name));
}

void trace_record_free(TraceRecord *event)
{
    Buffer *buffers[] = {&event->name,       &event->category, &event->detail,
                         &event->given_name, &event->data,     &event->frame};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        ARRAY_FREE(buffers[i]);
    dict_free(&event->labels);
}
