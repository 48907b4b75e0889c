/* As much of Python's marshal encoding as a pstats file needs. Dictionaries and the tuples that
 * hold them are walked by the caller; smaller values are read whole. After a failure or an early
 * end, every value is MARSHAL_END. */
#ifndef PARSERS_FORMATS_PYTHON_MARSHAL_H
#define PARSERS_FORMATS_PYTHON_MARSHAL_H

#include "parsers/core/import.h"

typedef enum {
    MARSHAL_END, /* Of a dictionary. */
    MARSHAL_NUMBER,
    MARSHAL_STRING, /* A code object reads as its name. */
    MARSHAL_TUPLE,
    MARSHAL_OTHER,
} MarshalKind;

typedef struct {
    MarshalKind kind;
    uint32_t count; /* Of a tuple's items. */
    union {
        double number;
        StringId string;
        uint32_t first; /* Of a tuple's items, in Marshal.items. */
    };
} MarshalValue;

/* Starts as (Marshal){.import = import}. */
typedef struct {
    Import *import;
    bool ran_out;
    ARRAY(MarshalValue) items;

    /* The rest is private. */
    ARRAY(MarshalValue) remembered; /* What references refer to. */
    IdArray interned;               /* The same for Python 2's strings. */
    bool is_in_code;
} Marshal;

/* True for the start of a dictionary whose first key is a tuple of three that starts with a
 * string. */
bool marshal_starts_with_triple(Text bytes);
void marshal_free(Marshal *marshal);

static inline bool marshal_ok(const Marshal *marshal)
{
    return !marshal->ran_out && !input_failed(marshal->import->input);
}

/* Fails the input unless the condition holds. False also after an earlier failure. */
bool marshal_expect(Marshal *marshal, bool holds, const char *what);

/* Steps into a dictionary, whose keys and values follow in turn up to a MARSHAL_END. */
bool marshal_enter_dictionary(Marshal *marshal);
/* Steps into a tuple and returns its size, or passes over another value and returns 0. */
uint32_t marshal_enter_tuple(Marshal *marshal);
/* A tuple's items are valid until the next call, and cannot be tuples themselves. */
MarshalValue marshal_take(Marshal *marshal);

/* True for a tuple that may be referred to again. Its items then stay, and `first` identifies it.
 */
static inline bool marshal_is_lasting_tuple(const Marshal *marshal, MarshalValue value)
{
    return value.count && value.first < marshal->items.count;
}

static inline const MarshalValue *marshal_items(const Marshal *marshal, MarshalValue tuple)
{
    return &marshal->items.at[tuple.first];
}

#endif
