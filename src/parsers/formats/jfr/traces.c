#include "parsers/formats/jfr/traces.h"

typedef struct JfrFrame {
    Location location;
    bool is_inlined; /* Into the next frame. */
} Frame;

Traces traces_start(Chunk *chunk, IntMap *thread_of_name)
{
    const size_t count = chunk->constants.count;
    return (Traces){.chunk = chunk,
                    .thread_of_name = thread_of_name,
                    .trace_of = ids_new(count),
                    .function_of = ids_new(count),
                    .thread_of = ids_new(count)};
}

void traces_free(Traces *traces)
{
    free(traces->trace_of);
    free(traces->function_of);
    free(traces->thread_of);
    ARRAY_FREE(&traces->frames);
    ARRAY_FREE(&traces->locations);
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

static Text set_replacing(Buffer *into, Text text, char old, char new)
{
    buffer_set(into, text);
    ARRAY_EACH (c, into) {
        if (*c == old)
            *c = new;
    }
    return buffer_text(into);
}

/* `java/util/Map$Entry` becomes `java.util.Map$Entry`. A lambda's class may have dots already. */
static Text set_dotted(Buffer *name, Text class_path)
{
    return set_replacing(name, class_path, '/', '.');
}

/* The JVM's `[I` and `[[Ljava/lang/String;` become `int[]` and `java.lang.String[][]`. */
static Text set_type_name(Buffer *name, Text type)
{
    static const char codes[] = "BCDFIJSZ";
    static const char *const primitives[] = {"byte", "char", "double", "float",
                                             "int",  "long", "short",  "boolean"};
    size_t dimensions = 0;
    while (text_skip(&type, "["))
        dimensions++;
    const char *code =
        dimensions && type.length == 1 ? text_find_char(text_of(codes), *type.at) : NULL;
    if (code)
        type = text_of(primitives[code - codes]);
    else if (dimensions && text_skip(&type, "L"))
        text_skip_suffix(&type, ";");
    set_dotted(name, without_address(type));
    while (dimensions--)
        buffer_append(name, text_of("[]"));
    return buffer_text(name);
}

/* The recording has no file names, so the file is the one that Java's convention gives. */
static FunctionId java_function(Traces *traces, Text class_path, Text method)
{
    const Text class_name = set_dotted(&traces->class_name, without_address(class_path));
    const char *dot = text_find_last_char(class_name, '.');
    const Text package = text_first(class_name, dot ? (size_t)(dot - class_name.at) : 0);
    const char *inner = text_find_char(text_after(class_name, package.length + 2), '$');

    traces->name.count = 0;
    buffer_format(&traces->name, "%.*s.%.*s", TEXT_ARGS(class_name), TEXT_ARGS(method));
    set_replacing(&traces->file, inner ? text_between(class_name.at, inner) : class_name, '.', '/');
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

/* Fills traces->frames, leaf first. */
static void read_frames(Traces *traces, const Slot *frames)
{
    Chunk *chunk = traces->chunk;
    traces->frames.count = 0;
    if (!frames->field || !frames->field->is_array || frames->field->is_pooled)
        return;
    Wire wire = chunk_wire_at(chunk, frames->at);
    Object object = {0};
    for (uint64_t i = 0; i < frames->number && import_check_depth(chunk->import, i); i++) {
        schema_read_next_object(&chunk->schema, &wire, frames->field->type, &object);
        const uint64_t line = object.slots[FIELD_LINE_NUMBER].number;
        const Frame frame = {
            .location = {.function = function_of(traces, &object.slots[FIELD_METHOD]),
                         .line = line <= INT32_MAX ? (uint32_t)line : 0},
            .is_inlined = text_is(chunk_text(chunk, &object.slots[FIELD_TYPE]), "Inlined"),
        };
        ARRAY_PUSH(&traces->frames, frame);
    }
}

/* A trace lists only the innermost location of each physical frame. So an inlined frame replaces
 * its caller in the list, and refers to it. */
static TraceId trace_of_frames(Traces *traces, bool is_truncated)
{
    Import *import = traces->chunk->import;
    const size_t count = traces->frames.count;
    ARRAY_RESERVE(&traces->locations, count + 1);
    LocationId *locations = traces->locations.at;
    size_t leaf = count;
    for (size_t i = count; i--;) {
        Frame frame = traces->frames.at[i];
        if (frame.is_inlined && leaf < count)
            frame.location.inlined_into = locations[leaf++];
        locations[--leaf] = import_location(import, frame.location);
    }
    /* The JVM keeps only the innermost frames; the outermost of those is no real root. */
    if (is_truncated)
        locations[count] = import_location(
            import, (Location){.function = import_name(import, text_of("[truncated]"))});
    return import_trace(import, (IdSlice){locations + leaf, count - leaf + is_truncated});
}

TraceId traces_get(Traces *traces, const Slot *stack_trace)
{
    const ConstantId constant = chunk_constant(traces->chunk, stack_trace);
    if (constant == NONE)
        return NO_TRACE;
    if (traces->trace_of[constant] == NONE) {
        Object trace;
        chunk_read_constant(traces->chunk, constant, &trace);
        read_frames(traces, &trace.slots[FIELD_FRAMES]);
        traces->trace_of[constant] =
            trace_of_frames(traces, trace.slots[FIELD_TRUNCATED].number != 0);
    }
    return traces->trace_of[constant];
}

/* Virtual threads have no name, and others may share one. Their ids keep them apart, or threads
 * that ran at once would be drawn and counted as one. */
static Text thread_name(Traces *traces, const Object *thread)
{
    Chunk *chunk = traces->chunk;
    const Slot *slots = thread->slots;
    Text name = chunk_text(chunk, &slots[FIELD_JAVA_NAME]);
    if (!name.length)
        name = chunk_text(chunk, &slots[FIELD_OS_NAME]);
    const uint64_t os_id = slots[FIELD_OS_THREAD_ID].number;
    const uint32_t id = (uint32_t)(os_id ? os_id : slots[FIELD_JAVA_THREAD_ID].number);
    uint32_t *first = intmap_slot(traces->thread_of_name, import_string(chunk->import, name));
    if (*first == NONE)
        *first = id;
    if (name.length && *first == id)
        return name;
    buffer_set(&traces->name, name.length ? name : text_of("unnamed"));
    buffer_format(&traces->name, " #%u", id);
    return buffer_text(&traces->name);
}

static LabelSetId thread_labels(Traces *traces, const Slot *thread)
{
    Chunk *chunk = traces->chunk;
    chunk->import->labels = NO_LABELS;
    const ConstantId constant = chunk_constant(chunk, thread);
    if (constant == NONE)
        return import_thread(chunk->import, text_of("[unknown thread]"));
    if (traces->thread_of[constant] == NONE) {
        Object object;
        chunk_read_constant(chunk, constant, &object);
        traces->thread_of[constant] = import_thread(chunk->import, thread_name(traces, &object));
    }
    return traces->thread_of[constant];
}

void traces_label(Traces *traces, const Object *event)
{
    Import *import = traces->chunk->import;
    const Slot *slots = event->slots;
    const FieldName thread =
        slots[FIELD_SAMPLED_THREAD].field ? FIELD_SAMPLED_THREAD : FIELD_EVENT_THREAD;
    import->labels = thread_labels(traces, &slots[thread]);
    const Text type = chunk_text(traces->chunk, &slots[FIELD_OBJECT_CLASS]);
    if (type.length)
        import_label(import, text_of("class"), set_type_name(&traces->class_name, type));
}

void traces_label_resource(Traces *traces, const Object *event, FieldName field)
{
    Text resource = chunk_text(traces->chunk, &event->slots[field]);
    if (field == FIELD_MONITOR_CLASS || field == FIELD_PARKED_CLASS)
        resource = set_type_name(&traces->class_name, resource);
    else if (field == FIELD_HOST && !resource.length)
        resource = chunk_text(traces->chunk, &event->slots[FIELD_ADDRESS]);
    if (resource.length)
        import_label(traces->chunk->import, text_of("resource"), resource);
}

TraceId traces_of_collection(Traces *traces, const Object *event)
{
    Import *import = traces->chunk->import;
    const Text names[] = {chunk_text(traces->chunk, &event->slots[FIELD_CAUSE]),
                          chunk_text(traces->chunk, &event->slots[FIELD_NAME]),
                          text_of("(GC pause)")};
    LocationId locations[COUNT_OF(names)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!names[i].length)
            continue;
        const FunctionId function =
            import_symbol(import, names[i], text_of("libjvm.so"), (Text){0}, 0);
        locations[count++] = import_location(import, (Location){.function = function});
    }
    return import_trace(import, (IdSlice){locations, count});
}
