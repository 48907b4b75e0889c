/* The wire format of Protocol Buffers: a message is a run of numbered fields. The `take`
 * functions shorten their argument on success and leave it alone on failure. */
#ifndef CODEC_PROTOBUF_H
#define CODEC_PROTOBUF_H

#include "base/text.h"

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;

typedef struct {
    uint32_t number;
    WireType type;
    uint64_t integer; /* Of a varint; else 0. */
    /* The value as it was written. So a repeated integer is a run of varints, packed or not. */
    Text bytes;
} ProtobufField;

typedef enum { PROTOBUF_FIELD, PROTOBUF_END, PROTOBUF_CUT_SHORT, PROTOBUF_DAMAGED } ProtobufStep;

enum { LONGEST_VARINT = 10 };

static inline bool protobuf_take_varint(Text *bytes, uint64_t *value)
{
    /* Ids have one byte or two, in no order that a branch could predict. */
    if (bytes->length >= 2 && !(bytes->at[0] & bytes->at[1] & 0x80)) {
        const size_t has_second = (uint8_t)bytes->at[0] >> 7;
        *value = (uint64_t)(bytes->at[0] & 0x7f) | (has_second * (uint8_t)bytes->at[1]) << 7;
        *bytes = (Text){bytes->at + 1 + has_second, bytes->length - 1 - has_second};
        return true;
    }
    const size_t limit = MIN(bytes->length, (size_t)LONGEST_VARINT);
    uint64_t sum = 0;
    for (size_t i = 0; i < limit; i++) {
        const uint8_t byte = (uint8_t)bytes->at[i];
        sum |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80) {
            *value = sum;
            *bytes = (Text){bytes->at + i + 1, bytes->length - i - 1};
            return true;
        }
    }
    return false;
}

ProtobufStep protobuf_take_field(Text *message, ProtobufField *field);

void protobuf_append_varint(Buffer *bytes, uint64_t value);
/* Leaves out a zero, which is what an absent field reads as. */
void protobuf_append_integer(Buffer *message, uint32_t number, uint64_t value);
/* For a string, an inner message or packed varints. */
void protobuf_append_bytes(Buffer *message, uint32_t number, Text bytes);

#endif
