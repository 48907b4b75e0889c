#include "parsers/formats/jfr/wire.h"

#include <unistr.h>

typedef enum { NULL_STRING, EMPTY, POOLED, UTF_8, UTF_16, LATIN_1 } Encoding;

static void read_characters(Wire *wire, Encoding encoding, Buffer *into)
{
    enum { LONGEST_CHARACTER = 4 };
    ARRAY(uint16_t) units = {0};
    for (uint64_t left = wire_count(wire); left; left--)
        ARRAY_PUSH(&units,
                   (uint16_t)(encoding == LATIN_1 ? wire_fixed(wire, 1) : wire_integer(wire, 2)));
    for (size_t i = 0; into && i < units.count;) {
        ucs4_t character;
        uint8_t bytes[LONGEST_CHARACTER];
        i += (size_t)u16_mbtouc(&character, units.at + i, units.count - i);
        const int length = u8_uctomb(bytes, character, LONGEST_CHARACTER);
        buffer_append(into, (Text){(const char *)bytes, (size_t)length});
    }
    ARRAY_FREE(&units);
}

bool wire_string(Wire *wire, Buffer *into, uint64_t *key)
{
    const uint64_t encoding = wire_fixed(wire, 1);
    if (into)
        into->count = 0;
    if (encoding == POOLED) {
        *key = wire_integer(wire, 8);
    } else if (encoding == UTF_8) {
        const Text bytes = wire_bytes(wire, wire_count(wire));
        if (into)
            buffer_append(into, bytes);
    } else if (encoding == UTF_16 || encoding == LATIN_1) {
        read_characters(wire, (Encoding)encoding, into);
    } else if (encoding > LATIN_1) {
        wire_break(wire);
    }
    return encoding != POOLED;
}
