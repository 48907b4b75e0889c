#include "parsers/formats/pprof/pprof_file.h"

#include <inttypes.h>

static bool has_right_type(const ProtobufField *field)
{
    if (field->number <= PPROF_STRING || field->number == PPROF_PERIOD_TYPE)
        return field->type == WIRE_BYTES;
    return field->type == WIRE_VARINT || field->number == PPROF_COMMENT ||
           field->number > PPROF_LAST_FIELD;
}

/* True for a whole message with an id, a type's name or a stack as its first field. */
static bool is_telling(const ProtobufField *outer)
{
    if (outer->number == PPROF_STRING || outer->type != WIRE_BYTES)
        return false;
    const bool is_type = outer->number == PPROF_SAMPLE_TYPE || outer->number == PPROF_PERIOD_TYPE;
    Text message = outer->bytes;
    ProtobufField field;
    if (protobuf_take_field(&message, &field) != PROTOBUF_FIELD || field.number != PPROF_ID ||
        (field.type != WIRE_VARINT && outer->number != PPROF_SAMPLE))
        return false;
    ProtobufStep step;
    while ((step = protobuf_take_field(&message, &field)) == PROTOBUF_FIELD) {
        if (is_type && field.type != WIRE_VARINT)
            return false;
    }
    return step == PROTOBUF_END;
}

/* There is no magic number, so the first fields must all fit the schema. */
bool pprof_probe(const Head *head)
{
    enum { ENOUGH_SIGNS = 3, ENOUGH_STRINGS = 64 };
    size_t signs = 0;
    size_t strings = 0;
    ProtobufField field;
    for (Text rest = head->text; signs < ENOUGH_SIGNS && strings < ENOUGH_STRINGS;) {
        const ProtobufStep step = protobuf_take_field(&rest, &field);
        if (step != PROTOBUF_FIELD)
            return step != PROTOBUF_DAMAGED && signs >= ENOUGH_SIGNS - 1;
        if (field.number > PPROF_LAST_FIELD || !has_right_type(&field) ||
            (field.number == PPROF_STRING && !strings++ && field.bytes.length))
            return false;
        signs += is_telling(&field);
    }
    return true;
}

bool pprof_fail(const PprofFile *file, Text place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *cause = string_vformat(format, arguments);
    va_end(arguments);
    if (place.at)
        file->input->at = place.at;
    input_fail(file->input, "%s", cause);
    free(cause);
    return false;
}

bool pprof_take_field(const PprofFile *file, Text *message, ProtobufField *field)
{
    const ProtobufStep step = protobuf_take_field(message, field);
    if (step == PROTOBUF_FIELD || step == PROTOBUF_END)
        return step == PROTOBUF_FIELD;
    return pprof_fail(file, *message, "a damaged protobuf field");
}

PprofIntegers pprof_integers(const PprofFile *file, Text message)
{
    PprofIntegers integers = {0};
    for (ProtobufField field; pprof_take_field(file, &message, &field);) {
        if (field.number < COUNT_OF(integers.at))
            integers.at[field.number] = field.integer;
    }
    return integers;
}

Text pprof_string(const PprofFile *file, uint64_t index, Text user)
{
    if (index < file->strings.count)
        return file->strings.at[index];
    if (!file->cut_short)
        pprof_fail(file, user, "string %" PRIu64 " is missing: the file is damaged or incomplete",
                   index);
    return (Text){0};
}

Text pprof_string_field(const PprofFile *file, Text message, uint32_t field)
{
    return pprof_string(file, pprof_integers(file, message).at[field], message);
}

uint32_t pprof_find_sparse(const PprofFile *file, const PprofTable *table, uint64_t id, Text user)
{
    const uint32_t row = intmap_get(&table->row_of_id, id);
    if (row == NONE && !file->cut_short)
        pprof_fail(file, user, "there is no %s %" PRIu64, table->kind, id);
    return row;
}

static void add_row(const PprofFile *file, PprofTable *table, Text message)
{
    const uint64_t id = pprof_integers(file, message).at[PPROF_ID];
    uint32_t *row = intmap_slot(&table->row_of_id, id);
    if (*row != NONE)
        pprof_fail(file, message, "%s %" PRIu64 " is defined twice", table->kind, id);
    *row = (uint32_t)table->messages.count;
    ARRAY_PUSH(&table->messages, message);
    table->is_sparse |= id != table->messages.count;
}

static void add_field(PprofFile *file, const ProtobufField *field)
{
    switch (field->number) {
    case PPROF_SAMPLE_TYPE:
        ARRAY_PUSH(&file->sample_types, field->bytes);
        break;
    case PPROF_SAMPLE:
        ARRAY_PUSH(&file->samples, field->bytes);
        break;
    case PPROF_MAPPING:
        add_row(file, &file->mappings, field->bytes);
        break;
    case PPROF_LOCATION:
        add_row(file, &file->locations, field->bytes);
        break;
    case PPROF_FUNCTION:
        add_row(file, &file->functions, field->bytes);
        break;
    case PPROF_STRING:
        if (!file->strings.count && field->bytes.length)
            pprof_fail(file, field->bytes, "the first string is not empty");
        ARRAY_PUSH(&file->strings, field->bytes);
        break;
    case PPROF_PERIOD_TYPE:
        file->period_type = field->bytes;
        break;
    default:
        if (field->number <= PPROF_LAST_FIELD)
            file->integers.at[field->number] = field->integer;
        break;
    }
}

void pprof_file_read(PprofFile *file, Input *input)
{
    *file = (PprofFile){
        .input = input,
        .mappings.kind = "mapping",
        .locations.kind = "location",
        .functions.kind = "function",
    };
    Text rest = input_take_rest(input);
    ProtobufField field;
    ProtobufStep step = PROTOBUF_END;
    for (size_t count = 1;
         !input_failed(input) && (step = protobuf_take_field(&rest, &field)) == PROTOBUF_FIELD;
         count++) {
        if (has_right_type(&field))
            add_field(file, &field);
        else
            pprof_fail(file, field.bytes, "field %u has the wrong type", field.number);
        input_poll_at(input, count);
    }
    if (step == PROTOBUF_DAMAGED)
        pprof_take_field(file, &rest, &field);
    file->cut_short = step == PROTOBUF_CUT_SHORT || input->origin->cut_short;
}

static void free_table(PprofTable *table)
{
    ARRAY_FREE(&table->messages);
    intmap_free(&table->row_of_id);
}

void pprof_file_free(PprofFile *file)
{
    ARRAY_FREE(&file->sample_types);
    ARRAY_FREE(&file->samples);
    ARRAY_FREE(&file->strings);
    free_table(&file->mappings);
    free_table(&file->locations);
    free_table(&file->functions);
}
