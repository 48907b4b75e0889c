#include "parsers/formats/jfr/schema.h"

#include "base/number.h"

/* Real types nest three deep; one that contains itself would never end. */
enum { NESTING_LIMIT = 16 };

static const char *const field_names[OTHER_FIELD] = {
    [FIELD_ADDRESS] = "address",
    [FIELD_ALLOCATION_SIZE] = "allocationSize",
    [FIELD_CAUSE] = "cause",
    [FIELD_DESCRIPTION] = "description",
    [FIELD_DESCRIPTOR] = "descriptor",
    [FIELD_DURATION] = "duration",
    [FIELD_EVENT_THREAD] = "eventThread",
    [FIELD_FRAMES] = "frames",
    [FIELD_GC_ID] = "gcId",
    [FIELD_HOST] = "host",
    [FIELD_ID] = "id",
    [FIELD_JAVA_ARGUMENTS] = "javaArguments",
    [FIELD_JAVA_NAME] = "javaName",
    [FIELD_JAVA_THREAD_ID] = "javaThreadId",
    [FIELD_LINE_NUMBER] = "lineNumber",
    [FIELD_LOST_SAMPLES] = "lostSamples",
    [FIELD_METHOD] = "method",
    [FIELD_MONITOR_CLASS] = "monitorClass",
    [FIELD_NAME] = "name",
    [FIELD_OBJECT_CLASS] = "objectClass",
    [FIELD_OS_NAME] = "osName",
    [FIELD_OS_THREAD_ID] = "osThreadId",
    [FIELD_PARKED_CLASS] = "parkedClass",
    [FIELD_PATH] = "path",
    [FIELD_SAMPLED_THREAD] = "sampledThread",
    [FIELD_SAMPLES] = "samples",
    [FIELD_SAMPLING_PERIOD] = "samplingPeriod",
    [FIELD_SIZE] = "size",
    [FIELD_STACK_TRACE] = "stackTrace",
    [FIELD_START_TIME] = "startTime",
    [FIELD_STATE] = "state",
    [FIELD_STRING] = "string",
    [FIELD_TLAB_SIZE] = "tlabSize",
    [FIELD_TRUNCATED] = "truncated",
    [FIELD_TYPE] = "type",
    [FIELD_VALUE] = "value",
    [FIELD_WEIGHT] = "weight",
};

static const struct {
    const char *name;
    Layout layout;
    uint8_t size;
} primitives[] = {
    {"boolean", LAYOUT_FIXED, 1},
    {"byte", LAYOUT_FIXED, 1},
    {"float", LAYOUT_FIXED, 4},
    {"double", LAYOUT_FIXED, 8},
    {"char", LAYOUT_INTEGER, 2},
    {"short", LAYOUT_INTEGER, 2},
    {"int", LAYOUT_INTEGER, 4},
    {"long", LAYOUT_INTEGER, 8},
    {"java.lang.String", LAYOUT_STRING, 0},
};

/* The metadata is a tree of elements with attributes, as in XML, after a table of its strings. */
typedef struct {
    Text tag, name;
    uint64_t type_id;
    bool is_array, is_pooled;
    uint64_t child_count;
} Element;

typedef ARRAY(Text) Texts;

static Texts read_strings(Schema *schema, Wire *wire)
{
    Texts strings = {0};
    Buffer string = {0};
    for (uint64_t left = wire_count(wire), key; left; left--) {
        wire_string(wire, &string, &key);
        const uint32_t kept = dict_intern(&schema->strings, text_of(buffer_string(&string)));
        ARRAY_PUSH(&strings, dict_text(&schema->strings, kept));
    }
    ARRAY_FREE(&string);
    return strings;
}

static Text read_string_number(Wire *wire, const Texts *strings)
{
    const uint64_t number = wire_integer(wire, 4);
    if (number < strings->count)
        return strings->at[number];
    wire_break(wire);
    return (Text){0};
}

static Element read_element(Wire *wire, const Texts *strings)
{
    Element element = {.tag = read_string_number(wire, strings)};
    for (uint64_t left = wire_count(wire); left; left--) {
        const Text key = read_string_number(wire, strings);
        Text value = read_string_number(wire, strings);
        if (text_is(key, "name"))
            element.name = value;
        else if (text_is(key, "id") || text_is(key, "class"))
            number_take_unsigned(&value, &element.type_id);
        else if (text_is(key, "dimension"))
            element.is_array = !text_is(value, "0");
        else if (text_is(key, "constantPool"))
            element.is_pooled = text_is(value, "true");
    }
    element.child_count = wire_count(wire);
    return element;
}

static void add_type(Schema *schema, const Element *element)
{
    Type type = {.id = element->type_id,
                 .name = element->name,
                 .first_field = (uint32_t)schema->fields.count};
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (text_is(type.name, primitives[i].name)) {
            type.layout = primitives[i].layout;
            type.size = primitives[i].size;
        }
    }
    *intmap_slot(&schema->type_of_id, type.id) = (TypeIndex)schema->types.count;
    ARRAY_PUSH(&schema->types, type);
}

static void add_field(Schema *schema, const Element *element)
{
    FieldName name = 0;
    while (name < OTHER_FIELD && !text_is(element->name, field_names[name]))
        name++;
    ARRAY_PUSH(&schema->fields,
               (Field){name, element->type_id, NONE, element->is_array, element->is_pooled, 0});
    ARRAY_LAST(&schema->types).field_count++;
}

/* Elements come parent first, so a field belongs to the latest class, and the tree is not needed.
 */
bool schema_read(Schema *schema, Wire wire)
{
    enum { START_DURATION_AND_ID = 3 };
    for (int i = 0; i < START_DURATION_AND_ID; i++)
        wire_integer(&wire, 8);
    Texts strings = read_strings(schema, &wire);
    for (uint64_t left = 1; left && !wire.is_broken; left--) {
        const Element element = read_element(&wire, &strings);
        left += element.child_count;
        if (text_is(element.tag, "class"))
            add_type(schema, &element);
        else if (text_is(element.tag, "field") && schema->types.count)
            add_field(schema, &element);
    }
    ARRAY_FREE(&strings);
    ARRAY_EACH (field, &schema->fields) {
        field->type = intmap_get(&schema->type_of_id, field->type_id);
        const Type *type = field->type != NONE ? &schema->types.at[field->type] : NULL;
        if (field->is_pooled && !field->is_array)
            field->integer_size = sizeof(uint64_t);
        else if (type && type->layout == LAYOUT_INTEGER && !field->is_array)
            field->integer_size = type->size;
    }
    return !wire.is_broken;
}

void schema_free(Schema *schema)
{
    ARRAY_FREE(&schema->types);
    ARRAY_FREE(&schema->fields);
    intmap_free(&schema->type_of_id);
    dict_free(&schema->strings);
}

TypeIndex schema_find(const Schema *schema, const char *name)
{
    for (TypeIndex type = 0; type < schema->types.count; type++) {
        if (text_is(schema->types.at[type].name, name))
            return type;
    }
    return NONE;
}

static uint64_t read_value(const Schema *schema, Wire *wire, TypeIndex index, Object *into,
                           int depth);

/* NOLINTNEXTLINE(misc-no-recursion): NESTING_LIMIT bounds it. */
static Slot read_field(const Schema *schema, Wire *wire, const Field *field, int depth)
{
    const uint64_t count = field->is_array ? wire_count(wire) : 1;
    Slot slot = {field, count, wire->rest.at};
    for (uint64_t i = 0; i < count && !wire->is_broken; i++) {
        const uint64_t number = field->is_pooled
                                    ? wire_integer(wire, 8)
                                    : read_value(schema, wire, field->type, NULL, depth + 1);
        if (!field->is_array)
            slot.number = number;
    }
    return slot;
}

/* Each value takes at least a byte, so the work follows the size of the file.
 * NOLINTNEXTLINE(misc-no-recursion): NESTING_LIMIT bounds it. */
static uint64_t read_value(const Schema *schema, Wire *wire, TypeIndex index, Object *into,
                           int depth)
{
    const Type *type = index != NONE ? &schema->types.at[index] : NULL;
    if (!type || depth > NESTING_LIMIT || (type->layout == LAYOUT_FIELDS && !type->field_count)) {
        wire_break(wire);
        return 0;
    }
    uint64_t key;
    switch (type->layout) {
    case LAYOUT_FIXED:
        return wire_fixed(wire, type->size);
    case LAYOUT_INTEGER:
        return wire_integer(wire, type->size);
    case LAYOUT_STRING:
        wire_string(wire, NULL, &key);
        break;
    case LAYOUT_FIELDS:
        for (uint32_t i = 0; i < type->field_count && !wire->is_broken; i++) {
            const Field *field = &schema->fields.at[type->first_field + i];
            Slot slot = {.field = field, .at = wire->rest.at};
            if (field->integer_size)
                slot.number = wire_integer(wire, field->integer_size);
            else
                slot = read_field(schema, wire, field, depth);
            if (into)
                into->slots[field->name] = slot;
        }
        break;
    }
    return 0;
}

void schema_read_object(const Schema *schema, Wire *wire, TypeIndex type, Object *into)
{
    if (into)
        *into = (Object){0};
    schema_read_next_object(schema, wire, type, into);
}

void schema_read_next_object(const Schema *schema, Wire *wire, TypeIndex type, Object *into)
{
    read_value(schema, wire, type, into, 0);
}
