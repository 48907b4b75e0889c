/* Walks JSON of any size and depth as it streams by, keeping nothing:
 *
 *     CURSOR_EACH_KEY (json, key) {
 *         if (text_is(key, "ticks"))
 *             ticks = cursor_number(json);
 *         else
 *             cursor_skip(json);
 *     }
 *
 * After each key or item, consume exactly one value. `null` stands in for any type: it is an empty
 * object, array or string, or 0. Another type, or bad syntax, fails the input; only a comma after
 * an array's last item is let pass, since tracers that append leave one. At a failure or an early
 * end every loop stops and every value is empty, so check cursor_ok() before using a record that
 * might be partial. */
#ifndef PARSERS_INPUT_CURSOR_H
#define PARSERS_INPUT_CURSOR_H

#include "base/number.h"
#include "base/scan.h"
#include "parsers/input/input.h"

#include <jansson.h>

typedef enum {
    CURSOR_NOTHING,
    CURSOR_OBJECT,
    CURSOR_ARRAY,
    CURSOR_STRING,
    CURSOR_NUMBER,
    CURSOR_BOOLEAN,
    CURSOR_NULL,
} CursorKind;

/* Starts as (Cursor){.input = input}. */
typedef struct {
    Input *input;
    bool ran_out;  /* The input ended inside a value. */
    bool is_first; /* No comma is due before the next key or item. */
    Buffer unescaped;
} Cursor;

void cursor_free(Cursor *cursor);

static inline bool cursor_ok(const Cursor *cursor)
{
    return !cursor->ran_out && !input_failed(cursor->input);
}

/* The kind of the next value, which stays unread. */
ALWAYS_INLINE CursorKind cursor_kind(Cursor *cursor);

/* Step into a value. False for null. */
ALWAYS_INLINE bool cursor_object(Cursor *cursor);
ALWAYS_INLINE bool cursor_array(Cursor *cursor);
/* Step to the next value of the innermost open object or array; false on leaving it. The key is
 * valid until the next call on the cursor. */
ALWAYS_INLINE bool cursor_key(Cursor *cursor, Text *key);
ALWAYS_INLINE bool cursor_item(Cursor *cursor);
/* Like cursor_key(), but skips the values of all other keys. */
bool cursor_seek(Cursor *cursor, const char *key);

#define CURSOR_JOIN(a, b) a##b
#define CURSOR_ENTERED(line) CURSOR_JOIN(entered_, line)
/* The key's length doubles as the flag that there is an object to walk. */
#define CURSOR_EACH_KEY(cursor, key)                    \
    for (Text(key) = {.length = cursor_object(cursor)}; \
         (key).length && cursor_key(cursor, &(key)); (key).length = 1)
#define CURSOR_EACH_ITEM(cursor)                               \
    for (bool CURSOR_ENTERED(__LINE__) = cursor_array(cursor); \
         CURSOR_ENTERED(__LINE__) && cursor_item(cursor);)

/* For objects that come by the million. Try each key in turn, in the order that they usually
 * have, and consume the value of any that is claimed:
 *
 *     CURSOR_EACH_MEMBER (json, member) {
 *         if (cursor_claim(json, &member, "line"))
 *             line = cursor_number(json);
 *         if (cursor_claim(json, &member, "ticks"))
 *             ticks = cursor_number(json);
 *     }
 *
 * A key that comes where it is expected costs one comparison, and the usual object one round.
 * Any other order reads the same, and values that nobody claims are skipped. */
typedef struct {
    Text key;
    bool is_waiting; /* The key has been read, and its value has not. */
} Member;

ALWAYS_INLINE bool cursor_member(Cursor *cursor, Member *member);
/* `name` is a literal that JSON need not escape. */
#define cursor_claim(cursor, member, name) \
    cursor_claim_spelled(cursor, member, name, ",\"" name "\":", ", \"" name "\": ")

/* As in CURSOR_EACH_KEY, the key's length starts as the flag that there is an object. */
#define CURSOR_EACH_MEMBER(cursor, member)                       \
    for (Member(member) = {.key.length = cursor_object(cursor)}; \
         ((member).is_waiting || (member).key.length) && cursor_member(cursor, &(member));)

/* Unescaped, and valid until the next call on the cursor. */
ALWAYS_INLINE Text cursor_string(Cursor *cursor);
ALWAYS_INLINE double cursor_number(Cursor *cursor);
/* A short cut that may decline any value: takes a plain whole number, exactly. */
ALWAYS_INLINE bool cursor_take_digits(Cursor *cursor, int64_t *number);
/* A number as an id or index; it saturates. */
ALWAYS_INLINE int64_t cursor_integer(Cursor *cursor);
bool cursor_boolean(Cursor *cursor);
/* For what some producers quote and others do not: a string or a number's own text, and a number
 * or a string that holds one. */
ALWAYS_INLINE Text cursor_label(Cursor *cursor);
ALWAYS_INLINE double cursor_quoted_number(Cursor *cursor);

typedef ARRAY(double) Numbers;

enum { CURSOR_RUN = 64 };

/* In an array: this item as cursor_number() reads it, and as many of the next as are quick to
 * read. Returns how many. */
size_t cursor_number_run(Cursor *cursor, double numbers[CURSOR_RUN]);
/* Appends such a run, unless the input ends in it. */
void cursor_append_number_run(Cursor *cursor, Numbers *numbers);
/* Appends an array's numbers, as far as they are whole. */
void cursor_numbers(Cursor *cursor, Numbers *numbers);

/* Passes over a value, checking only that its strings and brackets close. */
ALWAYS_INLINE void cursor_skip(Cursor *cursor);
/* The value's own text, up to LINE_LIMIT, valid until the next call on the cursor. */
Text cursor_raw(Cursor *cursor);
/* Hands a small value to jansson, with all numbers as reals. The caller releases it; NULL on
 * failure, which jansson's getters accept. */
json_t *cursor_value(Cursor *cursor);

/* A jansson string as Text; empty for anything else. */
static inline Text json_text(const json_t *string)
{
    return (Text){json_string_value(string), json_string_length(string)};
}

/* The rest is private. JSON that lies whole in the window is read inline; indentation,
 * escapes, refills and faults go to the general functions. */

CursorKind cursor_kind_slowly(Cursor *cursor);
bool cursor_enter_slowly(Cursor *cursor, char opener);
bool cursor_key_slowly(Cursor *cursor, Text *key);
bool cursor_item_slowly(Cursor *cursor);
Text cursor_string_slowly(Cursor *cursor);
void cursor_skip_slowly(Cursor *cursor);
double cursor_number_slowly(Cursor *cursor);
double cursor_quoted_number_slowly(Cursor *cursor);

ALWAYS_INLINE CursorKind cursor_kind(Cursor *cursor)
{
    const char c = *cursor->input->at;
    return c == '"'      ? CURSOR_STRING
           : c == '{'    ? CURSOR_OBJECT
           : is_digit(c) ? CURSOR_NUMBER
                         : cursor_kind_slowly(cursor);
}

ALWAYS_INLINE bool cursor_enter(Cursor *cursor, char opener)
{
    if (*cursor->input->at != opener)
        return cursor_enter_slowly(cursor, opener);
    cursor->input->at++;
    return cursor->is_first = true;
}

ALWAYS_INLINE bool cursor_object(Cursor *cursor)
{
    return cursor_enter(cursor, '{');
}

ALWAYS_INLINE bool cursor_array(Cursor *cursor)
{
    return cursor_enter(cursor, '[');
}

/* The next quote, backslash or NUL; the window ends in a NUL. */
ALWAYS_INLINE const char *cursor_string_stop(const char *at)
{
    for (;; at += SCAN_WIDTH) {
        const ScanBytes bytes = scan_load(at);
        const uint32_t stops = scan_hits((bytes == '"') | (bytes == '\\') | (bytes == '\0'));
        if (stops)
            return at + scan_first(stops);
    }
}

ALWAYS_INLINE bool cursor_key(Cursor *cursor, Text *key)
{
    const char *at = cursor->input->at;
    if (*at == '}') {
        cursor->input->at = at + 1;
        return cursor->is_first = false;
    }
    if ((cursor->is_first || *at++ == ',') && *(at += *at == ' ') == '"') {
        const char *stop = cursor_string_stop(at + 1);
        if (stop[0] == '"' && stop[1] == ':') {
            *key = text_between(at + 1, stop);
            cursor->input->at = stop + 2 + (stop[2] == ' ');
            cursor->is_first = false;
            return true;
        }
    }
    Text found = {0}; /* Lets the caller's key stay in registers. */
    const bool has_key = cursor_key_slowly(cursor, &found);
    *key = found;
    return has_key;
}

ALWAYS_INLINE bool cursor_member(Cursor *cursor, Member *member)
{
    if (member->is_waiting)
        cursor_skip(cursor);
    return member->is_waiting = cursor_key(cursor, &member->key);
}

/* The window's padding is longer than any literal. */
ALWAYS_INLINE bool cursor_take_literal(Cursor *cursor, const char *literal)
{
    if (memcmp(cursor->input->at, literal, strlen(literal)) != 0)
        return false;
    cursor->input->at += strlen(literal);
    return true;
}

ALWAYS_INLINE bool cursor_claim_spelled(Cursor *cursor, Member *member, const char *name,
                                        const char *tight, const char *spaced)
{
    if (!member->is_waiting)
        return cursor_take_literal(cursor, tight) || cursor_take_literal(cursor, spaced);
    member->is_waiting = !text_is(member->key, name);
    return !member->is_waiting;
}

ALWAYS_INLINE bool cursor_item(Cursor *cursor)
{
    const char *at = cursor->input->at;
    at += *at == '\n';
    if (*at == ']') {
        cursor->input->at = at + 1;
        return cursor->is_first = false;
    }
    if ((!cursor->is_first && *at++ != ',') || *at <= ' ' || *at == ']')
        return cursor_item_slowly(cursor);
    cursor->input->at = at;
    cursor->is_first = false;
    return true;
}

ALWAYS_INLINE Text cursor_string(Cursor *cursor)
{
    const char *at = cursor->input->at;
    const char *stop = *at == '"' ? cursor_string_stop(at + 1) : at;
    if (*stop != '"')
        return cursor_string_slowly(cursor);
    cursor->input->at = stop + 1;
    return text_between(at + 1, stop);
}

/* The end of a plain whole number, or NULL. */
ALWAYS_INLINE const char *cursor_scan_digits(const char *start, int64_t *number)
{
    enum { MOST_DIGITS = 18 };
    uint64_t value;
    const char *at = start + scan_digits(start, &value);
    if (at == start)
        return NULL;
    if (*at != ',') {
        for (; is_digit(*at); at++)
            value = value * 10 + (uint64_t)(*at - '0');
        if (at - start > MOST_DIGITS || (*at != ',' && *at != '}' && *at != ']'))
            return NULL;
    }
    *number = (int64_t)value;
    return at;
}

ALWAYS_INLINE bool cursor_take_digits(Cursor *cursor, int64_t *number)
{
    const char *end = cursor_scan_digits(cursor->input->at, number);
    if (end)
        cursor->input->at = end;
    return end != NULL;
}

ALWAYS_INLINE double cursor_number(Cursor *cursor)
{
    int64_t whole;
    return cursor_take_digits(cursor, &whole) ? (double)whole : cursor_number_slowly(cursor);
}

ALWAYS_INLINE Text cursor_label(Cursor *cursor)
{
    return cursor_kind(cursor) == CURSOR_NUMBER ? cursor_raw(cursor) : cursor_string(cursor);
}

ALWAYS_INLINE void cursor_skip(Cursor *cursor)
{
    int64_t ignored;
    if (!cursor_take_digits(cursor, &ignored))
        cursor_skip_slowly(cursor);
}

ALWAYS_INLINE double cursor_quoted_number(Cursor *cursor)
{
    return is_digit(*cursor->input->at) ? cursor_number(cursor)
                                        : cursor_quoted_number_slowly(cursor);
}

/* Through a double either way, so that an id means the same however it is spaced. */
ALWAYS_INLINE int64_t cursor_integer(Cursor *cursor)
{
    int64_t whole;
    return cursor_take_digits(cursor, &whole) ? (int64_t)(double)whole
                                              : number_to_int64(cursor_number_slowly(cursor));
}

#endif
