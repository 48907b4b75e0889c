#include "codec/protobuf.h"
#include "support/test.h"

TEST(fields_are_written_as_the_wire_format_says)
{
    Buffer message = {0};
    protobuf_append_integer(&message, 1, 150);
    protobuf_append_integer(&message, 3, 0);
    protobuf_append_bytes(&message, 2, text_of("hi"));
    ck_assert_str_eq(buffer_string(&message), "\x08\x96\x01\x12\x02hi");
    ARRAY_FREE(&message);
}

TEST_EACH(an_integer_reads_back_unless_it_is_cut, 10)
{
    const uint64_t value = UINT64_MAX >> 7 * _i;
    Buffer message = {0};
    protobuf_append_integer(&message, 300, value);
    ProtobufField field;
    for (size_t length = 1; length < message.count; length++)
        ck_assert_int_eq(protobuf_take_field(&(Text){message.at, length}, &field),
                         PROTOBUF_CUT_SHORT);
    Text rest = buffer_text(&message);
    ck_assert_int_eq(protobuf_take_field(&rest, &field), PROTOBUF_FIELD);
    ck_assert(field.number == 300 && field.integer == value);
    ck_assert_int_eq(protobuf_take_field(&rest, &field), PROTOBUF_END);
    ARRAY_FREE(&message);
}

static const struct {
    const char *bytes;
    ProtobufStep step;
} steps[] = {
    {"\x0d"
     "1234",
     PROTOBUF_FIELD},
    {"\x09"
     "1234567",
     PROTOBUF_CUT_SHORT},
    {"\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", PROTOBUF_CUT_SHORT},
    {"\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", PROTOBUF_DAMAGED},
    {"\x02\x01x", PROTOBUF_DAMAGED},
    {"\x0f", PROTOBUF_DAMAGED},
};

TEST_EACH(cut_fields_differ_from_damaged_ones, COUNT_OF(steps))
{
    Text bytes = text_of(steps[_i].bytes);
    ProtobufField field;
    ck_assert_int_eq(protobuf_take_field(&bytes, &field), steps[_i].step);
}
