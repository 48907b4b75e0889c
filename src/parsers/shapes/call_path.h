/* A stack that is built from its outermost frame inwards, for formats in which a frame may have a
 * line or be inlined. Most files have neither, and then no trace is made. The outer frames can stay
 * for the next stack, which saves looking them up again. */
#ifndef PARSERS_SHAPES_CALL_PATH_H
#define PARSERS_SHAPES_CALL_PATH_H

#include "parsers/core/import.h"

typedef struct {
    FunctionId function;
    StringId file;   /* That holds the line; empty for the function's own. */
    uint32_t line;   /* That was being executed; 0 when unknown. */
    bool is_inlined; /* Into its caller. */
} CallFrame;

typedef struct {
    CallFrame frame;
    StackId stack;
    LocationId location; /* NO_LOCATION until a trace needs it. */
    bool needs_trace;    /* It or one of its callers has a line, or is inlined. */
    size_t position;     /* The reader's own note of where the frame was in the text. */
} CallLevel;

/* Starts zeroed. To drop inner frames, lower `levels.count`. */
typedef struct {
    ARRAY(CallLevel) levels;
    IdArray scratch;
} CallPath;

static inline StackId call_path_stack(const CallPath *path)
{
    return path->levels.count ? ARRAY_LAST(&path->levels).stack : ROOT;
}

static inline bool call_path_needs_trace(const CallPath *path)
{
    return path->levels.count && ARRAY_LAST(&path->levels).needs_trace;
}

static inline void call_path_push(CallPath *path, Import *import, CallFrame frame, size_t position)
{
    frame.is_inlined &= path->levels.count > 0;
    const CallLevel level = {
        .frame = frame,
        .stack = import_call(import, call_path_stack(path), frame.function),
        .needs_trace = call_path_needs_trace(path) || frame.line || frame.is_inlined,
        .position = position,
    };
    ARRAY_PUSH(&path->levels, level);
}

TraceId call_path_trace(CallPath *path, Import *import);
/* import_add(), with a trace if the path needs one. */
void call_path_add(CallPath *path, Import *import, MetricId metric, double value);
void call_path_free(CallPath *path);

#endif
