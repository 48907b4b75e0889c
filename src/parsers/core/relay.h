/* Splits an importer across two cores. A producer turns the input into records, and the importer
 * builds the profile from them. On a short file or a pipe, the two simply take turns.
 *
 * Between relay_start() and relay_stop(), only the producer may read the input, and it may touch
 * nothing of the import. It makes the checks, since only it knows the line. */
#ifndef PARSERS_CORE_RELAY_H
#define PARSERS_CORE_RELAY_H

#include "parsers/core/import.h"
#include "parsers/input/ahead.h"

/* Appends records until the buffer has `enough` bytes, or the input has no more; and at least one
 * if there is any. Its state is best aligned to CACHE_LINE. */
typedef void Produce(void *state, Cursor *json, Buffer *records, size_t enough);

typedef struct Relay Relay;

Relay *relay_start(Import *import, Produce *produce, void *state);
/* Some whole records, aligned as malloc() aligns, and valid until the next call. */
bool relay_next(Relay *relay, Text *records);
void relay_stop(Relay *relay);

/* A record has parts of any types and lengths. Each is padded, so that all stay aligned. */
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

static inline const void *record_take(Text *records, size_t size)
{
    const char *part = records->at;
    *records = (Text){part + record_padded(size), records->length - record_padded(size)};
    return part;
}

#define RECORD_ADD(records, type) ((type *)record_add(records, sizeof(type)))
#define RECORD_TAKE(records, type) ((const type *)record_take(records, sizeof(type)))

#endif
