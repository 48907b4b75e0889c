/* A recording describes its own types, and their ids and fields differ between producers and
 * versions. This reads that description, and by it any value. */
#ifndef PARSERS_FORMATS_JFR_SCHEMA_H
#define PARSERS_FORMATS_JFR_SCHEMA_H

#include "base/dict.h"
#include "base/intmap.h"
#include "parsers/formats/jfr/wire.h"

/* The fields that are of use, known by their names. */
typedef enum {
    FIELD_ADDRESS,
    FIELD_ALLOCATION_SIZE,
    FIELD_CAUSE,
    FIELD_DESCRIPTION,
    FIELD_DESCRIPTOR,
    FIELD_DURATION,
    FIELD_EVENT_THREAD,
    FIELD_FRAMES,
    FIELD_GC_ID,
    FIELD_HOST,
    FIELD_ID,
    FIELD_JAVA_ARGUMENTS,
    FIELD_JAVA_NAME,
    FIELD_JAVA_THREAD_ID,
    FIELD_LINE_NUMBER,
    FIELD_LOST_SAMPLES,
    FIELD_METHOD,
    FIELD_MONITOR_CLASS,
    FIELD_NAME,
    FIELD_OBJECT_CLASS,
    FIELD_OS_NAME,
    FIELD_OS_THREAD_ID,
    FIELD_PARKED_CLASS,
    FIELD_PATH,
    FIELD_SAMPLED_THREAD,
    FIELD_SAMPLES,
    FIELD_SAMPLING_PERIOD,
    FIELD_SIZE,
    FIELD_STACK_TRACE,
    FIELD_START_TIME,
    FIELD_STATE,
    FIELD_STRING,
    FIELD_TLAB_SIZE,
    FIELD_TRUNCATED,
    FIELD_TYPE,
    FIELD_VALUE,
    FIELD_WEIGHT,
    OTHER_FIELD,
} FieldName;

typedef enum { LAYOUT_FIELDS, LAYOUT_FIXED, LAYOUT_INTEGER, LAYOUT_STRING } Layout;

typedef uint32_t TypeIndex;

typedef struct {
    uint64_t id;
    Text name;
    Layout layout;
    uint8_t size;
    uint32_t first_field, field_count;
} Type;

typedef struct {
    FieldName name;
    uint64_t type_id;
    TypeIndex type;
    bool is_array;
    bool is_pooled;       /* It holds the key of a constant. */
    uint8_t integer_size; /* Unless 0, it is one integer or key, as most are. */
} Field;

/* Starts zeroed. */
typedef struct {
    ARRAY(Type) types;
    ARRAY(Field) fields;
    IntMap type_of_id;
    Dict strings;
} Schema;

/* A field as it was found. All zero when the object has no such field. */
typedef struct {
    const Field *field;
    uint64_t number; /* An integer, a key, or an array's length. */
    const char *at;  /* Where a string or an array's items start. */
} Slot;

typedef struct {
    Slot slots[OTHER_FIELD + 1];
} Object;

/* Reads a metadata event from after its type. False when it is damaged. */
bool schema_read(Schema *schema, Wire wire);
void schema_free(Schema *schema);

/* NONE when there is no such type. */
TypeIndex schema_find(const Schema *schema, const char *name);

/* Consumes one value. Its fields are kept in `into`, unless that is NULL. */
void schema_read_object(const Schema *schema, Wire *wire, TypeIndex type, Object *into);
/* The same without clearing `into`, which is zeroed or holds an object of this type. */
void schema_read_next_object(const Schema *schema, Wire *wire, TypeIndex type, Object *into);

#endif
