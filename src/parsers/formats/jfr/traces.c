#include "parsers/formats/jfr/traces.h"

Traces traces_start(Chunk *chunk)
{
    const size_t count = chunk->constants.count;
    return (Traces){.chunk = chunk,
                    .trace_of = ids_new(count),
                    .function_of = ids_new(count),
                    .thread_of = ids_new(count)};
}

void traces_free(Traces *traces)
{
    ARRAY_FREE(&traces->all);
    free(traces->trace_of);
    free(traces->function_of);
    free(traces->thread_of);
    ARRAY_FREE(&traces->frames);
    ARRAY_FREE(&traces->class_name);
    ARRAY_FREE(&traces->name);
    ARRAY_FREE(&traces->file);
}

/* A generated class ends in an address or a hash, which differs from run to run:
 * `Main$$Lambda$14+0x0000000800c03000.1232`, `LambdaForm$MH/1232`. */
static Text without_address(Text name)
{
    for (size_t i = 1; i + 1 < name.length; i++) {
        if (text_find_char(text_of("+./"), name.at[i]) && is_digit(name.at[i + 1]))
            return text_first(name, i);
    }
    return name;
}

/* The recording has no file names, so the file is the one that Java's convention gives. */
static FunctionId java_function(Traces *traces, Text class_path, Text method)
{
    class_path = without_address(class_path);
    const Text class_name = buffer_set(&traces->class_name, class_path);
    ARRAY_EACH (c, &traces->class_name) {
        if (*c == '/')
            *c = '.';
    }
    const char *dot = text_find_last_char(class_name, '.');
    const Text package = text_first(class_name, dot ? (size_t)(dot - class_name.at) : 0);
    const char *inner = text_find_char(text_after(class_path, package.length + 2), '$');

    traces->name.count = 0;
    buffer_format(&traces->name, "%.*s.%.*s", TEXT_ARGS(class_name), TEXT_ARGS(method));
    buffer_set(&traces->file, inner ? text_between(class_path.at, inner) : class_path);
    buffer_append(&traces->file, text_of(".java"));
    return import_symbol(traces->chunk->import, buffer_text(&traces->name), package,
                         buffer_text(&traces->file), 0);
}

static FunctionId function_of(Traces *traces, const Slot *slot)
{
    Chunk *chunk = traces->chunk;
    const ConstantId constant = chunk_constant(chunk, slot);
    if (constant == NONE)
        return import_name(chunk->import, text_of("[unknown]"));
    if (traces->function_of[constant] == NONE) {
        Object method;
        chunk_read_constant(chunk, constant, &method);
        const Text owner = chunk_text(chunk, &method.slots[FIELD_TYPE]);
        const Text name = chunk_text(chunk, &method.slots[FIELD_NAME]);
        /* async-profiler gives native code a library for a class, and no real return type. */
        const bool is_native =
            !owner.length || text_ends(chunk_text(chunk, &method.slots[FIELD_DESCRIPTOR]), ")L;");
        traces->function_of[constant] =
            is_native ? import_symbol(chunk->import, name, owner, text_of(""), 0)
                      : java_function(traces, owner, name);
    }
    return traces->function_of[constant];
}

/* Fills traces->frames, leaf first, and returns the leaf's place. */
static Place read_frames(Traces *traces, const Slot *frames)
{
    const Chunk *chunk = traces->chunk;
    Place leaf = {0};
    traces->frames.count = 0;
    if (!frames->field || !frames->field->is_array || frames->field->is_pooled)
        return leaf;
    Wire wire = chunk_wire_at(chunk, frames->at);
    Object frame = {0};
    for (uint64_t i = 0; i < frames->number; i++) {
        schema_read_next_object(&chunk->schema, &wire, frames->field->type, &frame);
        const FunctionId function = function_of(traces, &frame.slots[FIELD_METHOD]);
        ARRAY_PUSH(&traces->frames, function);
        const uint64_t line = frame.slots[FIELD_LINE_NUMBER].number;
        if (i == 0 && line <= INT32_MAX)
            leaf = (Place){function, import_known_function(chunk->import, function).file,
                           (uint32_t)line, ROOT};
    }
    return leaf;
}

Trace traces_get(Traces *traces, const Slot *stack_trace)
{
    Import *import = traces->chunk->import;
    const ConstantId constant = chunk_constant(traces->chunk, stack_trace);
    if (constant == NONE)
        return (Trace){.stack = ROOT};
    if (traces->trace_of[constant] == NONE) {
        Object trace;
        chunk_read_constant(traces->chunk, constant, &trace);
        const Place leaf = read_frames(traces, &trace.slots[FIELD_FRAMES]);
        /* The JVM keeps only the innermost frames; the outermost of those is no real root. */
        if (trace.slots[FIELD_TRUNCATED].number)
            ARRAY_PUSH(&traces->frames, import_name(import, text_of("[truncated]")));
        traces->trace_of[constant] = (uint32_t)traces->all.count;
        ARRAY_PUSH(&traces->all, (Trace){import_leaf_first(import, ROOT, &traces->frames), leaf});
    }
    return traces->all.at[traces->trace_of[constant]];
}

LabelSetId traces_thread(Traces *traces, const Slot *thread)
{
    Chunk *chunk = traces->chunk;
    const ConstantId constant = chunk_constant(chunk, thread);
    if (constant == NONE)
        return import_thread(chunk->import, text_of("[unknown thread]"));
    if (traces->thread_of[constant] == NONE) {
        Object object;
        chunk_read_constant(chunk, constant, &object);
        const Text name = chunk_text(chunk, &object.slots[FIELD_JAVA_NAME]);
        traces->thread_of[constant] = import_thread(
            chunk->import, name.length ? name : chunk_text(chunk, &object.slots[FIELD_OS_NAME]));
    }
    return traces->thread_of[constant];
}
