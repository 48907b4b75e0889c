/* Splits an importer across two cores. A producer turns the input into records, and the importer
 * builds the profile from them. On a short file or a pipe, and for the first records of a text,
 * the two simply take turns.
 *
 * Between relay_start() and relay_stop(), only the producer may read the input, and it may touch
 * nothing of the import. It makes the checks, since only it knows the line. */
#ifndef PARSERS_CORE_RELAY_H
#define PARSERS_CORE_RELAY_H

#include "parsers/core/import.h"
#include "parsers/input/ahead.h"
#include "parsers/input/record.h"

/* Appends records until the buffer has `enough` bytes, or the input has no more; and at least one
 * if there is any. Its state is best aligned to CACHE_LINE. */
typedef void Produce(void *state, Cursor *json, Buffer *records, size_t enough);

typedef struct Relay Relay;

Relay *relay_start(Import *import, Produce *produce, void *state);
/* Some whole records, aligned as malloc() aligns, and valid until the next call. */
bool relay_next(Relay *relay, Text *records);
/* False while the two take turns. Records may then point into the input's window. */
bool relay_is_ahead(const Relay *relay);
void relay_stop(Relay *relay);

#endif
