#include "parsers/formats/python/marshal.h"

#include "base/number.h"

#include <endian.h>

/* A type code with this bit adds its value to those that `r` can refer to. */
enum { REMEMBER = 0x80 };
/* The longest tuple of scalars in a pstats file. */
enum { MOST_ITEMS = 4 };

static const MarshalValue other = {.kind = MARSHAL_OTHER};

static bool is_string_code(int code)
{
    return text_find_char(text_of("stuaAzZ"), (char)code) != NULL;
}

bool marshal_starts_with_triple(Text bytes)
{
    const unsigned char *at = (const unsigned char *)bytes.at;
    if (bytes.length < 8 || (at[0] & ~REMEMBER) != '{')
        return false;
    if ((at[1] & ~REMEMBER) == ')')
        return at[2] == 3 && is_string_code(at[3] & ~REMEMBER);
    return (at[1] & ~REMEMBER) == '(' && memcmp(at + 2, "\3\0\0\0", 4) == 0 &&
           is_string_code(at[6] & ~REMEMBER);
}

void marshal_free(Marshal *marshal)
{
    ARRAY_FREE(&marshal->items);
    ARRAY_FREE(&marshal->remembered);
    ARRAY_FREE(&marshal->interned);
}

bool marshal_expect(Marshal *marshal, bool holds, const char *what)
{
    if (!holds && marshal_ok(marshal))
        input_fail(marshal->import->input, "damaged pstats data: expected %s", what);
    return marshal_ok(marshal);
}

static inline Text take_bytes(Marshal *marshal, uint64_t count)
{
    Text bytes;
    if (input_take(marshal->import->input, count, &bytes))
        return bytes;
    marshal->ran_out = true;
    return (Text){0};
}

ALWAYS_INLINE uint64_t take_little_endian(Marshal *marshal, size_t size)
{
    const Text bytes = take_bytes(marshal, size);
    uint64_t value = 0;
    if (bytes.length)
        memcpy(&value, bytes.at, size);
    return le64toh(value);
}

/* A value's type, and its place among the remembered ones, which is given out before it is read. */
typedef struct {
    int code;
    uint32_t slot;
} Type;

ALWAYS_INLINE Type take_type(Marshal *marshal)
{
    const int code = (int)take_little_endian(marshal, 1);
    if (!(code & REMEMBER))
        return (Type){code, NONE};
    ARRAY_PUSH(&marshal->remembered, other);
    return (Type){code & ~REMEMBER, (uint32_t)marshal->remembered.count - 1};
}

static inline bool is_tuple(Type type)
{
    return type.code == ')' || type.code == '(';
}

static inline uint32_t take_size(Marshal *marshal, Type type)
{
    const bool is_short = type.code == ')' || type.code == 'z' || type.code == 'Z';
    return (uint32_t)(is_short ? take_little_endian(marshal, 1) : take_little_endian(marshal, 4));
}

static inline MarshalValue number_value(double number)
{
    return (MarshalValue){MARSHAL_NUMBER, .number = number};
}

/* Digits of 15 bits, least first. A negative count is a negative number. */
static double take_long(Marshal *marshal)
{
    enum { DIGIT_BITS = 15, MOST_DIGITS = 64 };
    const int64_t count = (int32_t)take_little_endian(marshal, 4);
    double value = 0;
    for (int64_t i = 0; i < llabs(count) && marshal_ok(marshal); i++)
        value +=
            ldexp((double)take_little_endian(marshal, 2), (int)MIN(i, MOST_DIGITS) * DIGIT_BITS);
    return count < 0 ? -value : value;
}

static double take_double(Marshal *marshal)
{
    const uint64_t bits = take_little_endian(marshal, 8);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static MarshalValue take_string(Marshal *marshal, Type type)
{
    const Text text = take_bytes(marshal, take_size(marshal, type));
    /* Byte code and constants can be longer than any name. */
    if (marshal->is_in_code && text.length > NAME_LIMIT)
        return other;
    const StringId string = import_string(marshal->import, text);
    if (type.code == 't')
        ARRAY_PUSH(&marshal->interned, string);
    return (MarshalValue){MARSHAL_STRING, .string = string};
}

static MarshalValue take_rare_scalar(Marshal *marshal, Type type)
{
    double number = 0;
    uint32_t index;
    switch (type.code) {
    case 'I':
        return number_value((double)(int64_t)take_little_endian(marshal, 8));
    case 'l':
        return number_value(take_long(marshal));
    case 'f':
        marshal_expect(marshal,
                       number_parse(take_bytes(marshal, take_little_endian(marshal, 1)), &number),
                       "a number");
        return number_value(number);
    case 'R':
        index = take_size(marshal, type);
        if (!marshal_expect(marshal, index < marshal->interned.count, "a reference to a string"))
            return other;
        return (MarshalValue){MARSHAL_STRING, .string = marshal->interned.at[index]};
    case 'y': /* A complex number. */
        take_bytes(marshal, 2 * sizeof(double));
        return other;
    case '0':
        return (MarshalValue){.kind = MARSHAL_END};
    case 'N': /* None, False, True and Ellipsis. */
    case 'F':
    case 'T':
    case '.':
        return other;
    default:
        if (marshal_expect(marshal, is_string_code(type.code), "a number or a string"))
            return take_string(marshal, type);
        return other;
    }
}

static inline MarshalValue remember(Marshal *marshal, Type type, MarshalValue value)
{
    if (type.slot != NONE)
        marshal->remembered.at[type.slot] = value;
    return value;
}

/* A scalar, or a reference to any earlier value. */
ALWAYS_INLINE MarshalValue take_scalar(Marshal *marshal, Type type)
{
    if (type.code == 'r') {
        const uint32_t slot = take_size(marshal, type);
        if (slot < marshal->remembered.count)
            return marshal->remembered.at[slot];
        marshal_expect(marshal, false, "a reference to an earlier value");
        return other;
    }
    return remember(marshal, type,
                    type.code == 'g'   ? number_value(take_double(marshal))
                    : type.code == 'i' ? number_value((int32_t)take_little_endian(marshal, 4))
                                       : take_rare_scalar(marshal, type));
}

static MarshalValue take_code(Marshal *marshal, int depth);

/* Any value inside a code object. Those that hold others are passed over.
 * NOLINTNEXTLINE(misc-no-recursion): MOST_NESTING bounds it. */
static MarshalValue take_constant(Marshal *marshal, int depth)
{
    enum { MOST_NESTING = 200, SLICE_SIZE = 3 };
    const Type type = take_type(marshal);
    if (!marshal_expect(marshal, depth < MOST_NESTING, "less nesting"))
        return other;
    if (type.code == 'c')
        return remember(marshal, type, take_code(marshal, depth + 1));
    const bool is_slice = type.code == ':';
    if (!is_tuple(type) && !is_slice && type.code != '>')
        return take_scalar(marshal, type);
    for (uint32_t left = is_slice ? SLICE_SIZE : take_size(marshal, type);
         left && marshal_ok(marshal); left--)
        take_constant(marshal, depth + 1);
    return other;
}

/* Python 3.11 and later lay a code object out as five integers; the code, constants, names, local
 * names and their kinds, file, name and qualified name; the first line; and two tables.
 * NOLINTNEXTLINE(misc-no-recursion): take_constant() bounds it. */
static MarshalValue take_code(Marshal *marshal, int depth)
{
    enum { LEADING_INTEGERS = 5, VALUES_BEFORE_NAME = 6 };
    marshal->is_in_code = true;
    take_bytes(marshal, LEADING_INTEGERS * sizeof(int32_t));
    for (int i = 0; i < VALUES_BEFORE_NAME; i++)
        take_constant(marshal, depth);
    const MarshalValue name = take_constant(marshal, depth);
    take_constant(marshal, depth);
    take_bytes(marshal, sizeof(int32_t));
    take_constant(marshal, depth);
    take_constant(marshal, depth);
    marshal->is_in_code = depth > 0;
    return name;
}

static MarshalValue take_tuple(Marshal *marshal, Type type)
{
    const MarshalValue tuple = {MARSHAL_TUPLE, take_size(marshal, type),
                                .first = (uint32_t)marshal->items.count};
    if (tuple.count > MOST_ITEMS) {
        marshal_expect(marshal, false, "a shorter tuple");
        return other;
    }
    ARRAY_RESERVE(&marshal->items, marshal->items.count + MOST_ITEMS);
    MarshalValue *items = &marshal->items.at[tuple.first];
    for (uint32_t i = 0; i < tuple.count; i++) {
        const Type item = take_type(marshal);
        items[i] = item.code == 'c' ? remember(marshal, item, take_code(marshal, 0))
                                    : take_scalar(marshal, item);
    }
    /* The next tuple overwrites these items, unless a reference can lead back to them. */
    if (type.slot != NONE)
        marshal->items.count += tuple.count;
    return remember(marshal, type, tuple);
}

MarshalValue marshal_take(Marshal *marshal)
{
    const Type type = take_type(marshal);
    const MarshalValue value =
        is_tuple(type) ? take_tuple(marshal, type) : take_scalar(marshal, type);
    return marshal_ok(marshal) ? value : (MarshalValue){.kind = MARSHAL_END};
}

bool marshal_enter_dictionary(Marshal *marshal)
{
    return marshal_expect(marshal, take_type(marshal).code == '{', "a dictionary");
}

uint32_t marshal_enter_tuple(Marshal *marshal)
{
    const Type type = take_type(marshal);
    if (is_tuple(type))
        return take_size(marshal, type);
    take_scalar(marshal, type);
    return 0;
}
