/* What one stage of a reader hands to the next, in a Buffer: parts of any types and lengths. Each
 * is padded, so that all stay aligned. */
#ifndef PARSERS_INPUT_RECORD_H
#define PARSERS_INPUT_RECORD_H

#include "base/text.h"

static inline size_t record_padded(size_t size)
{
    return (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

/* The new part is unset, and valid until the next. */
static inline void *record_add(Buffer *records, size_t size)
{
    const size_t start = records->count;
    records->count += record_padded(size);
    ARRAY_RESERVE(records, records->count);
    return records->at + start;
}

static inline void record_add_text(Buffer *records, Text text)
{
    if (text.length)
        memcpy(record_add(records, text.length), text.at, text.length);
}

/* After bytes were appended in another way. */
static inline void record_pad(Buffer *records)
{
    records->count = record_padded(records->count);
    ARRAY_RESERVE(records, records->count);
}

static inline const void *record_take(Text *records, size_t size)
{
    const char *part = records->at;
    *records = (Text){part + record_padded(size), records->length - record_padded(size)};
    return part;
}

/* A part of a text that was copied from `from` to `to`, within the copy. */
static inline Text record_moved(Text part, const char *from, const char *to)
{
    return part.length ? (Text){to + ((uintptr_t)part.at - (uintptr_t)from), part.length}
                       : (Text){0};
}

#define RECORD_ADD(records, type) ((type *)record_add(records, sizeof(type)))
#define RECORD_TAKE(records, type) ((const type *)record_take(records, sizeof(type)))

#endif
