#include "parsers/shapes/call_path.h"

static void locate_levels(CallPath *path, Import *import)
{
    CallLevel *levels = path->levels.at;
    size_t first = path->levels.count;
    while (first && levels[first - 1].location == NO_LOCATION)
        first--;
    for (size_t i = first; i < path->levels.count; i++) {
        const CallFrame frame = levels[i].frame;
        const Location location = {
            .function = frame.function,
            .file = frame.file,
            .line = frame.line,
            .inlined_into = frame.is_inlined ? levels[i - 1].location : NO_LOCATION,
        };
        levels[i].location = import_location(import, location);
    }
}

TraceId call_path_trace(CallPath *path, Import *import)
{
    locate_levels(path, import);
    path->scratch.count = 0;
    /* An inlined frame's location stands for its caller's too. */
    bool is_covered = false;
    for (size_t i = path->levels.count; i--;) {
        if (!is_covered)
            ARRAY_PUSH(&path->scratch, path->levels.at[i].location);
        is_covered = path->levels.at[i].frame.is_inlined;
    }
    return import_trace(import, ids_slice(&path->scratch));
}

void call_path_add(CallPath *path, Import *import, MetricId metric, double value)
{
    if (call_path_needs_trace(path))
        import_add_traced(import, call_path_trace(path, import), metric, value);
    else
        import_add(import, call_path_stack(path), metric, value);
}

void call_path_free(CallPath *path)
{
    ARRAY_FREE(&path->levels);
    ARRAY_FREE(&path->scratch);
}
