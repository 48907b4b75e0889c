/* A recording is a series of chunks that each stand alone: events, the constants that these refer
 * to by key, and the schema of both. They come in any order, so a chunk is in memory as a whole. */
#ifndef PARSERS_FORMATS_JFR_CHUNK_H
#define PARSERS_FORMATS_JFR_CHUNK_H

#include "parsers/core/import.h"
#include "parsers/formats/jfr/schema.h"

#define CHUNK_MAGIC ((Text){"FLR", 4})

/* The type ids of the two events that no schema describes. */
enum { METADATA_EVENT = 0, CONSTANTS_EVENT = 1 };

typedef uint32_t ConstantId;

typedef struct {
    TypeIndex type;
    StringId text; /* NONE until it is asked for. */
    const char *at;
} Constant;

typedef struct {
    Import *import;
    Wire events;       /* In the input's window, so valid until its next read. */
    bool is_cut_short; /* Some constants may be missing. */
    double start_nanoseconds, duration_nanoseconds, start_ticks, nanoseconds_per_tick;
    Schema schema;
    TypeIndex string_type;
    ARRAY(Constant) constants;
    IntMap *constant_of_key; /* For each type. */
    Buffer scratch;
} Chunk;

/* Reads and indexes the next chunk. False when there is none of use: at the end, or with the import
 * failed or incomplete. Free it either way. */
bool chunk_read(Chunk *chunk, Import *import);
void chunk_free(Chunk *chunk);

/* Takes the next whole event from a copy of chunk->events. False at the end. */
bool chunk_next_event(Wire *events, uint64_t *type_id, Wire *body);
/* Fails the import, and returns false, when the wire is broken. */
bool chunk_check(Chunk *chunk, const Wire *wire, const char *what);

/* A wire from a place in the chunk to its end. */
Wire chunk_wire_at(const Chunk *chunk, const char *at);
/* The constant that a field refers to; NONE for null. */
ConstantId chunk_constant(const Chunk *chunk, const Slot *slot);
void chunk_read_constant(const Chunk *chunk, ConstantId constant, Object *into);
/* A string, or the name of the symbol, class, state or cause that the field refers to; empty for
 * anything else. It lasts as long as the profile. */
Text chunk_text(Chunk *chunk, const Slot *slot);

/* A field of ticks in nanoseconds: a length of time, and a moment since 1970. */
static inline double chunk_duration(const Chunk *chunk, const Slot *slot)
{
    return (double)(int64_t)slot->number * chunk->nanoseconds_per_tick;
}

static inline double chunk_time(const Chunk *chunk, const Slot *slot)
{
    const double ticks = (double)(int64_t)slot->number - chunk->start_ticks;
    return chunk->start_nanoseconds + ticks * chunk->nanoseconds_per_tick;
}

#endif
