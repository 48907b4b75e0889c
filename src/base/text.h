/* Borrowed slices of bytes, and the small steps that parse them. The `take` and `skip` functions
 * shorten their argument on success and leave it alone on failure. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/array.h"

#include <stdbool.h>

/* Not NUL-terminated. A zeroed Text is empty. */
typedef struct {
    const char *at;
    size_t length;
} Text;

/* For "%.*s". */
#define TEXT_ARGS(text) (int)(text).length, (text).length ? (text).at : ""

static inline bool is_blank(char c)
{
    return c <= ' ' && (c == ' ' || c == '\t' || c == '\r');
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline const char *text_end(Text text)
{
    return text.length ? text.at + text.length : text.at;
}

static inline Text text_first(Text text, size_t count)
{
    return (Text){text.at, MIN(count, text.length)};
}

static inline Text text_after(Text text, size_t count)
{
    return count < text.length ? (Text){text.at + count, text.length - count}
                               : (Text){text_end(text), 0};
}

static inline bool text_equals(Text a, Text b)
{
    return a.length == b.length && (!b.length || memcmp(a.at, b.at, b.length) == 0);
}

static inline bool text_is(Text text, const char *string)
{
    return text_equals(text, text_of(string));
}

static inline bool text_starts(Text text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return text.length >= length && text_equals((Text){text.at, length}, (Text){prefix, length});
}

static inline bool text_ends(Text text, const char *suffix)
{
    const size_t length = strlen(suffix);
    return text.length >= length && text_is(text_after(text, text.length - length), suffix);
}

static inline bool text_skip(Text *text, const char *prefix)
{
    const bool found = text_starts(*text, prefix);
    if (found)
        *text = text_after(*text, strlen(prefix));
    return found;
}

static inline bool text_skip_suffix(Text *text, const char *suffix)
{
    const bool found = text_ends(*text, suffix);
    if (found)
        text->length -= strlen(suffix);
    return found;
}

static inline Text text_trim_start(Text text)
{
    while (text.length && is_blank(text.at[0]))
        text = (Text){text.at + 1, text.length - 1};
    return text;
}

static inline Text text_trim_end(Text text)
{
    while (text.length && is_blank(text.at[text.length - 1]))
        text.length--;
    return text;
}

static inline Text text_trim(Text text)
{
    return text_trim_end(text_trim_start(text));
}

/* These return NULL when there is no such place. */
const char *text_find(Text text, const char *needle);

static inline const char *text_find_char(Text text, char c)
{
    return text.length ? memchr(text.at, c, text.length) : NULL;
}

static inline const char *text_find_last_char(Text text, char c)
{
    return text.length ? memrchr(text.at, c, text.length) : NULL;
}

/* Bytewise order, like strcmp. */
int text_compare(Text a, Text b);
size_t text_common_prefix(Text a, Text b);
size_t text_common_suffix(Text a, Text b);
size_t text_count_char(Text text, char c);

/* What follows the last slash or backslash. */
Text text_base_name(Text path);

/* The text up to the separator, which is dropped; or all of it when there is none. */
Text text_take_until(Text *text, char separator);
/* The next line without its trailing blanks. False when the text is used up. */
bool text_take_line(Text *text, Text *line);

/* The first or last run of non-blanks; empty when there is none. */
static inline Text text_take_word(Text *text)
{
    const Text rest = text_trim_start(*text);
    size_t length = 0;
    while (length < rest.length && !is_blank(rest.at[length]))
        length++;
    *text = text_after(rest, length);
    return text_first(rest, length);
}

static inline Text text_take_last_word(Text *text)
{
    const Text rest = text_trim_end(*text);
    size_t start = rest.length;
    while (start && !is_blank(rest.at[start - 1]))
        start--;
    *text = text_first(rest, start);
    return text_after(rest, start);
}

/* A NUL-terminated copy, for the caller to free. */
char *text_copy(Text text);

/* Owned bytes that grow. Free with ARRAY_FREE. */
typedef ARRAY(char) Buffer;

static inline void buffer_append(Buffer *buffer, Text text)
{
    if (!text.length)
        return;
    ARRAY_RESERVE(buffer, buffer->count + text.length + 1);
    memcpy(buffer->at + buffer->count, text.at, text.length);
    buffer->count += text.length;
}

#define BUFFER_APPEND_VALUE(buffer, value) \
    buffer_append(buffer, (Text){(const char *)&(value), sizeof(value)})

void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
/* The contents with a NUL after them, valid until the buffer changes. */
const char *buffer_string(Buffer *buffer);

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer->at, buffer->count};
}

/* Replaces the contents with a copy of `text`, which must lie elsewhere, and returns the copy. */
static inline Text buffer_set(Buffer *buffer, Text text)
{
    buffer->count = 0;
    buffer_append(buffer, text);
    return buffer_text(buffer);
}

#endif
