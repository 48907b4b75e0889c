#include "codec/protobuf.h"

enum { TYPE_BITS = 3 };

static ProtobufStep why_no_varint(Text rest)
{
    return rest.length < LONGEST_VARINT ? PROTOBUF_CUT_SHORT : PROTOBUF_DAMAGED;
}

ProtobufStep protobuf_take_field(Text *message, ProtobufField *field)
{
    if (!message->length)
        return PROTOBUF_END;
    Text rest = *message;
    uint64_t tag;
    if (!protobuf_take_varint(&rest, &tag))
        return why_no_varint(rest);
    if (tag > UINT32_MAX || !(tag >> TYPE_BITS))
        return PROTOBUF_DAMAGED;
    *field = (ProtobufField){.number = (uint32_t)(tag >> TYPE_BITS),
                             .type = (WireType)(tag % (1U << TYPE_BITS))};
    uint64_t length;
    Text after = rest;
    switch (field->type) {
    case WIRE_VARINT:
        if (!protobuf_take_varint(&after, &field->integer))
            return why_no_varint(rest);
        length = rest.length - after.length;
        break;
    case WIRE_BYTES:
        if (!protobuf_take_varint(&rest, &length))
            return why_no_varint(rest);
        break;
    case WIRE_FIXED64:
        length = sizeof(uint64_t);
        break;
    case WIRE_FIXED32:
        length = sizeof(uint32_t);
        break;
    default:
        return PROTOBUF_DAMAGED;
    }
    if (length > rest.length)
        return PROTOBUF_CUT_SHORT;
    field->bytes = text_first(rest, length);
    *message = text_after(rest, length);
    return PROTOBUF_FIELD;
}

void protobuf_append_varint(Buffer *bytes, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        ARRAY_PUSH(bytes, (char)(value | 0x80));
    ARRAY_PUSH(bytes, (char)value);
}

static void append_tag(Buffer *message, uint32_t number, WireType type)
{
    protobuf_append_varint(message, (uint64_t)number << TYPE_BITS | type);
}

void protobuf_append_integer(Buffer *message, uint32_t number, uint64_t value)
{
    if (!value)
        return;
    append_tag(message, number, WIRE_VARINT);
    protobuf_append_varint(message, value);
}

void protobuf_append_bytes(Buffer *message, uint32_t number, Text bytes)
{
    append_tag(message, number, WIRE_BYTES);
    protobuf_append_varint(message, bytes.length);
    buffer_append(message, bytes);
}
