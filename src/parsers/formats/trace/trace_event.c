/* Trace Event JSON: timed events on threads. Only reading it through shows whether it holds a CPU
 * profile, so this row also finds the files of chrome-timeline. */
#include "parsers/core/format.h"

#include "parsers/formats/trace/trace.h"

static void read_trace(Import *import)
{
    trace_read(import, import->format_was_named ? TRACE_EVENTS : TRACE_EVENTS | TRACE_CPU_PROFILES);
}

const Format trace_event_format = {
    .id = "trace-event",
    .description = "Trace Event JSON, from clang -ftime-trace, Chrome, Bazel and others",
    .json_marks = {TRACE_MARKS},
    .read_json = read_trace,
};
