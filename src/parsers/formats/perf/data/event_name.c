#include "parsers/formats/perf/data/event_name.h"

#include <inttypes.h>

static const char *const hardware_events[] = {
    [PERF_COUNT_HW_CPU_CYCLES] = "cycles",
    [PERF_COUNT_HW_INSTRUCTIONS] = "instructions",
    [PERF_COUNT_HW_CACHE_REFERENCES] = "cache-references",
    [PERF_COUNT_HW_CACHE_MISSES] = "cache-misses",
    [PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = "branches",
    [PERF_COUNT_HW_BRANCH_MISSES] = "branch-misses",
    [PERF_COUNT_HW_BUS_CYCLES] = "bus-cycles",
    [PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = "stalled-cycles-frontend",
    [PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = "stalled-cycles-backend",
    [PERF_COUNT_HW_REF_CPU_CYCLES] = "ref-cycles",
};

static const char *const software_events[] = {
    [PERF_COUNT_SW_CPU_CLOCK] = "cpu-clock",
    [PERF_COUNT_SW_TASK_CLOCK] = "task-clock",
    [PERF_COUNT_SW_PAGE_FAULTS] = "page-faults",
    [PERF_COUNT_SW_CONTEXT_SWITCHES] = "context-switches",
    [PERF_COUNT_SW_CPU_MIGRATIONS] = "cpu-migrations",
    [PERF_COUNT_SW_PAGE_FAULTS_MIN] = "minor-faults",
    [PERF_COUNT_SW_PAGE_FAULTS_MAJ] = "major-faults",
    [PERF_COUNT_SW_ALIGNMENT_FAULTS] = "alignment-faults",
    [PERF_COUNT_SW_EMULATION_FAULTS] = "emulation-faults",
    [PERF_COUNT_SW_DUMMY] = "dummy",
};

/* The letters after the colon say where the event counted, and how precisely. */
static void append_modifiers(Buffer *name, const struct perf_event_attr *event)
{
    const bool is_narrowed = event->exclude_kernel || event->exclude_user || event->exclude_hv;
    ARRAY_PUSH(name, ':');
    if (is_narrowed)
        buffer_format(name, "%s%s%s", event->exclude_kernel ? "" : "k",
                      event->exclude_user ? "" : "u", event->exclude_hv ? "" : "h");
    buffer_append(name, (Text){"ppp", event->precise_ip});
    if (event->exclude_host || event->exclude_guest == (is_narrowed || event->precise_ip))
        buffer_format(name, "%s%s", event->exclude_host ? "" : "H",
                      event->exclude_guest ? "" : "G");
    name->count -= ARRAY_LAST(name) == ':';
}

Text event_name(Buffer *into, const DataEvent *event)
{
    if (event->name.length)
        return buffer_set(into, event->name);
    const uint32_t type = event->attributes.type;
    const uint64_t config = event->attributes.config;
    /* Where cores are of two kinds, the upper half says which. */
    const uint32_t generic = (uint32_t)config;
    into->count = 0;
    if (type == PERF_TYPE_HARDWARE && generic < COUNT_OF(hardware_events))
        buffer_set(into, text_of(hardware_events[generic]));
    else if (type == PERF_TYPE_SOFTWARE && config < COUNT_OF(software_events))
        buffer_set(into, text_of(software_events[config]));
    else if (type == PERF_TYPE_RAW)
        buffer_format(into, "raw 0x%" PRIx64, config);
    else if (type == PERF_TYPE_TRACEPOINT)
        buffer_format(into, "tracepoint %" PRIu64, config);
    else
        buffer_format(into, "event %" PRIu32 "/0x%" PRIx64, type, config);
    if (type != PERF_TYPE_TRACEPOINT)
        append_modifiers(into, &event->attributes);
    return buffer_text(into);
}
