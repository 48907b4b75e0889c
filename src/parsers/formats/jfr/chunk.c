#include "parsers/formats/jfr/chunk.h"

#include <inttypes.h>

enum { HEADER_SIZE = 68, NEWEST_VERSION = 2 };

bool chunk_check(Chunk *chunk, const Wire *wire, const char *what)
{
    return !wire->is_broken ||
           input_fail(chunk->import->input, "the chunk that ends here has damaged %s", what);
}

bool chunk_next_event(Wire *events, uint64_t *type_id, Wire *body)
{
    if (!events->rest.length)
        return false;
    *body = *events;
    const uint64_t size = wire_integer(body, 4);
    *type_id = wire_integer(body, 8);
    const size_t used = events->rest.length - body->rest.length;
    if (body->is_broken || size < used)
        wire_break(events);
    body->rest = text_after(wire_bytes(events, size), used);
    return !events->is_broken;
}

/* Returns the size of the chunk with its header. */
static uint64_t read_header(Chunk *chunk, Text bytes)
{
    enum { OFFSETS_SIZE = 16, COMPRESSED = 1, STATE_SHIFT = 24 };
    Wire header = {.rest = text_after(bytes, CHUNK_MAGIC.length)};
    const uint64_t major = wire_fixed(&header, 2), minor = wire_fixed(&header, 2);
    const uint64_t size = wire_fixed(&header, 8);
    wire_bytes(&header, OFFSETS_SIZE);
    chunk->start_nanoseconds = (double)(int64_t)wire_fixed(&header, 8);
    chunk->duration_nanoseconds = (double)wire_fixed(&header, 8);
    chunk->start_ticks = (double)(int64_t)wire_fixed(&header, 8);
    const uint64_t ticks_per_second = wire_fixed(&header, 8);
    chunk->nanoseconds_per_tick = NANOSECONDS_PER_SECOND / (double)MAX(ticks_per_second, 1);
    const uint64_t flags = wire_fixed(&header, 4);
    chunk->events.is_compressed = flags & COMPRESSED;

    if (!major || major > NEWEST_VERSION)
        input_refuse(chunk->import->input,
                     "this flight recording has version %" PRIu64 ".%" PRIu64
                     ", which cannot be read; JDK 8u262 and later write one that can",
                     major, minor);
    else if (flags >> STATE_SHIFT || !size)
        import_incomplete(chunk->import, "the JVM did not finish its last chunk");
    else if (size < HEADER_SIZE)
        input_fail(chunk->import->input, "a chunk's header is damaged");
    return size;
}

static bool take_events(Chunk *chunk)
{
    Input *input = chunk->import->input;
    Text header = input_peek(input, HEADER_SIZE);
    const Text magic = text_first(header, CHUNK_MAGIC.length);
    if (!header.length || import_is_incomplete(chunk->import))
        return false;
    if (!text_equals(magic, text_first(CHUNK_MAGIC, magic.length)))
        return input_fail(input, "expected a chunk of a flight recording");
    if (!input_take(input, HEADER_SIZE, &header)) {
        import_incomplete(chunk->import, "it ends inside a chunk's header");
        return false;
    }
    const uint64_t size = read_header(chunk, header);
    if (size < HEADER_SIZE)
        return false;
    if (!input_take(input, size - HEADER_SIZE, &chunk->events.rest)) {
        chunk->events.rest = input_take_rest(input);
        chunk->is_cut_short = true;
        import_incomplete(chunk->import, "it ends inside a chunk");
    }
    return !input_failed(input);
}

/* The last metadata event has every type. Searching for it, rather than going by the header,
 * also finds an earlier one in a chunk that is cut short. */
static bool read_schema(Chunk *chunk)
{
    Wire events = chunk->events, body, metadata = {.is_broken = true};
    for (uint64_t type_id; chunk_next_event(&events, &type_id, &body);) {
        if (type_id == METADATA_EVENT)
            metadata = body;
    }
    if (chunk->is_cut_short ? metadata.is_broken : !chunk_check(chunk, &events, "events"))
        return false;
    metadata.is_broken = !schema_read(&chunk->schema, metadata);
    chunk->string_type = schema_find(&chunk->schema, "java.lang.String");
    return chunk_check(chunk, &metadata, "metadata");
}

static void index_pool(Chunk *chunk, Wire *wire)
{
    const TypeIndex type = intmap_get(&chunk->schema.type_of_id, wire_integer(wire, 8));
    for (uint64_t left = wire_count(wire); left; left--) {
        const uint64_t key = wire_integer(wire, 8);
        const Constant constant = {type, NONE, wire->rest.at};
        schema_read_object(&chunk->schema, wire, type, NULL);
        if (wire->is_broken)
            return;
        *intmap_slot(&chunk->constant_of_key[type], key) = (ConstantId)chunk->constants.count;
        ARRAY_PUSH(&chunk->constants, constant);
    }
}

static bool index_constants(Chunk *chunk)
{
    enum { START_DURATION_AND_LINK = 3 };
    chunk->constant_of_key = NEW(IntMap, chunk->schema.types.count);
    Wire events = chunk->events, body;
    for (uint64_t type_id; chunk_next_event(&events, &type_id, &body);) {
        if (type_id != CONSTANTS_EVENT)
            continue;
        for (int i = 0; i < START_DURATION_AND_LINK; i++)
            wire_integer(&body, 8);
        wire_bytes(&body, 1); /* Why it was written. */
        for (uint64_t pools = wire_count(&body); pools; pools--)
            index_pool(chunk, &body);
        if (!chunk_check(chunk, &body, "constants"))
            return false;
    }
    return true;
}

bool chunk_read(Chunk *chunk, Import *import)
{
    *chunk = (Chunk){.import = import};
    return take_events(chunk) && read_schema(chunk) && index_constants(chunk);
}

void chunk_free(Chunk *chunk)
{
    for (size_t type = 0; chunk->constant_of_key && type < chunk->schema.types.count; type++)
        intmap_free(&chunk->constant_of_key[type]);
    free(chunk->constant_of_key);
    schema_free(&chunk->schema);
    ARRAY_FREE(&chunk->constants);
    ARRAY_FREE(&chunk->scratch);
}

Wire chunk_wire_at(const Chunk *chunk, const char *at)
{
    return (Wire){text_between(at, text_end(chunk->events.rest)), chunk->events.is_compressed,
                  false};
}

static ConstantId find_constant(const Chunk *chunk, TypeIndex type, uint64_t key)
{
    return type != NONE ? intmap_get(&chunk->constant_of_key[type], key) : NONE;
}

ConstantId chunk_constant(const Chunk *chunk, const Slot *slot)
{
    const Field *field = slot->field;
    return field && field->is_pooled && !field->is_array
               ? find_constant(chunk, field->type, slot->number)
               : NONE;
}

void chunk_read_constant(const Chunk *chunk, ConstantId constant, Object *into)
{
    Wire wire = chunk_wire_at(chunk, chunk->constants.at[constant].at);
    schema_read_object(&chunk->schema, &wire, chunk->constants.at[constant].type, into);
}

/* One step towards a text: sets it and returns NONE, or returns the constant that has it. */
static ConstantId follow_string(Chunk *chunk, const char *at, StringId *text)
{
    Wire wire = chunk_wire_at(chunk, at);
    uint64_t key;
    if (!wire_string(&wire, &chunk->scratch, &key))
        return find_constant(chunk, chunk->string_type, key);
    *text = import_string(chunk->import, buffer_text(&chunk->scratch));
    return NONE;
}

static ConstantId follow_slot(Chunk *chunk, const Slot *slot, StringId *text)
{
    const Field *field = slot->field;
    if (field && !field->is_pooled && !field->is_array && field->type == chunk->string_type)
        return follow_string(chunk, slot->at, text);
    return chunk_constant(chunk, slot);
}

static ConstantId follow_constant(Chunk *chunk, ConstantId id, StringId *text)
{
    const Constant *constant = &chunk->constants.at[id];
    if (constant->type == chunk->string_type)
        return follow_string(chunk, constant->at, text);
    Object object;
    chunk_read_constant(chunk, id, &object);
    const FieldName name = object.slots[FIELD_STRING].field  ? FIELD_STRING
                           : object.slots[FIELD_NAME].field  ? FIELD_NAME
                           : object.slots[FIELD_CAUSE].field ? FIELD_CAUSE
                                                             : FIELD_DESCRIPTION;
    return follow_slot(chunk, &object.slots[name], text);
}

Text chunk_text(Chunk *chunk, const Slot *slot)
{
    enum { LONGEST_PATH = 4 }; /* A class, its symbol, a pooled string; never a circle. */
    ConstantId path[LONGEST_PATH];
    size_t length = 0;
    StringId text = EMPTY_STRING;
    ConstantId next = follow_slot(chunk, slot, &text);
    while (next != NONE && length < LONGEST_PATH) {
        if (chunk->constants.at[next].text != NONE) {
            text = chunk->constants.at[next].text;
            break;
        }
        path[length++] = next;
        next = follow_constant(chunk, next, &text);
    }
    while (length)
        chunk->constants.at[path[--length]].text = text;
    return import_text(chunk->import, text);
}
