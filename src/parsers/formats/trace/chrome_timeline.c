/* A trace from Chrome's Performance panel, of which only the CPU profiles count. Unless this format
 * is asked for by name, trace-event finds the file and reads it as such. */
#include "parsers/core/format.h"

#include "parsers/formats/trace/trace.h"

static void read_timeline(Import *import)
{
    trace_read(import, TRACE_CPU_PROFILES);
}

const Format chrome_timeline_format = {
    .id = CHROME_TIMELINE_ID,
    .description = "The JavaScript samples in a trace from Chrome's Performance panel",
    .json_marks = {TRACE_MARKS},
    .read_json = read_timeline,
};
