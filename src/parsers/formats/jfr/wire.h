/* The numbers and strings of a flight recording. A read past the end, or of an impossible value,
 * breaks the wire: it is then at its end, and all that it yields is 0. */
#ifndef PARSERS_FORMATS_JFR_WIRE_H
#define PARSERS_FORMATS_JFR_WIRE_H

#include "base/number.h"

typedef struct {
    Text rest;
    bool is_compressed; /* Integers have a variable length. */
    bool is_broken;
} Wire;

static inline void wire_break(Wire *wire)
{
    wire->rest.length = 0;
    wire->is_broken = true;
}

static inline Text wire_bytes(Wire *wire, uint64_t count)
{
    if (count > wire->rest.length)
        wire_break(wire);
    const Text bytes = text_first(wire->rest, count);
    wire->rest = text_after(wire->rest, count);
    return bytes;
}

static inline uint64_t wire_fixed(Wire *wire, size_t size)
{
    return number_big_endian(wire_bytes(wire, size));
}

/* An integer of `size` bytes. Compressed, it has seven bits a byte, but eight in the ninth. */
ALWAYS_INLINE uint64_t wire_integer(Wire *wire, size_t size)
{
    if (!wire->is_compressed)
        return wire_fixed(wire, size);
    enum { LAST = 8 };
    uint64_t value = 0;
    for (size_t i = 0; i < wire->rest.length; i++) {
        const uint64_t byte = (uint8_t)wire->rest.at[i];
        if (byte < 0x80 || i == LAST) {
            wire->rest = (Text){wire->rest.at + i + 1, wire->rest.length - i - 1};
            return value | byte << 7 * i;
        }
        value |= (byte & 0x7f) << 7 * i;
    }
    wire_break(wire);
    return 0;
}

/* The number of the items that follow, which cannot exceed their bytes. */
static inline uint64_t wire_count(Wire *wire)
{
    const uint64_t count = wire_integer(wire, 4);
    if (count <= wire->rest.length)
        return count;
    wire_break(wire);
    return 0;
}

/* Replaces `into`, unless that is NULL, with a string in UTF-8. Returns false instead, and sets
 * `key`, when the string is in the constant pool. */
bool wire_string(Wire *wire, Buffer *into, uint64_t *key);

#endif
