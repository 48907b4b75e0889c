/* Splits an importer across two cores. A producer turns the input into records, and the importer
 * builds the profile from them. On a short file or a pipe, the two simply take turns.
 *
 * Between relay_start() and relay_stop(), only the producer may read the input, and it may touch
 * nothing of the import. It makes the checks, since only it knows the line. */
#ifndef PARSERS_CORE_RELAY_H
#define PARSERS_CORE_RELAY_H

#include "parsers/core/import.h"

/* A producer aligns what it writes to this, or the two cores fight over each line of it. */
enum { CACHE_LINE = 64 };

/* Appends one record. False, with nothing appended, when there are no more. */
typedef bool Produce(void *state, Cursor *json, Buffer *records);

typedef struct Relay Relay;

Relay *relay_start(Import *import, Produce *produce, void *state);
/* The record is not aligned, and is valid until the next call. */
bool relay_next(Relay *relay, Text *record);
void relay_stop(Relay *relay);

#endif
