/* Walks JSON of any size and depth as it streams by, keeping nothing:
 *
 *     CURSOR_EACH_KEY (json, key) {
 *         if (text_is(key, "ticks"))
 *             ticks = cursor_number(json);
 *         else
 *             cursor_skip(json);
 *     }
 *
 * After each key or item, consume exactly one value. `null`
 * stands in for any type: it is an empty object, array or string, or 0. Another type, or bad
 * syntax, fails the input. At a failure or an early end every loop stops and every value is
 * empty, so check cursor_ok() before using a record that might be partial. */
#ifndef PARSERS_CORE_CURSOR_H
#define PARSERS_CORE_CURSOR_H

#include "parsers/core/input.h"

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
CursorKind cursor_kind(Cursor *cursor);

/* Step into a value. False for null. */
bool cursor_object(Cursor *cursor);
bool cursor_array(Cursor *cursor);
/* Step to the next value of the innermost open object or array; false on leaving it. The key is
 * valid until the next call on the cursor. */
bool cursor_key(Cursor *cursor, Text *key);
bool cursor_item(Cursor *cursor);

#define CURSOR_JOIN(a, b) a##b
#define CURSOR_ENTERED(line) CURSOR_JOIN(entered_, line)
/* The key's length doubles as the flag that there is an object to walk. */
#define CURSOR_EACH_KEY(cursor, key)                    \
    for (Text(key) = {.length = cursor_object(cursor)}; \
         (key).length && cursor_key(cursor, &(key)); (key).length = 1)
#define CURSOR_EACH_ITEM(cursor)                               \
    for (bool CURSOR_ENTERED(__LINE__) = cursor_array(cursor); \
         CURSOR_ENTERED(__LINE__) && cursor_item(cursor);)

/* Unescaped, and valid until the next call on the cursor. */
Text cursor_string(Cursor *cursor);
double cursor_number(Cursor *cursor);
/* A number as an id or index; it saturates. */
int64_t cursor_integer(Cursor *cursor);
bool cursor_boolean(Cursor *cursor);

/* Passes over a value, checking only that its strings and brackets close. */
void cursor_skip(Cursor *cursor);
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

#endif
