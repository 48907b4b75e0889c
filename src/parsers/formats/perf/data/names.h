/* Names the codes that the replay announces, and makes its traces the profile's. */
#ifndef PARSERS_FORMATS_PERF_DATA_NAMES_H
#define PARSERS_FORMATS_PERF_DATA_NAMES_H

#include "parsers/formats/perf/data/messages.h"
#include "parsers/symbols/symboliser.h"

/* Starts zeroed, but for `import`. */
typedef struct {
    Import *import;
    ARRAY(IdArray) unnamed_traces; /* For each image, those with a nameless frame in it. */

    /* The rest is private. */
    ARRAY(struct NamedCode) codes;   /* That of a CodeId is at one less. */
    ARRAY(Symboliser *) symbolisers; /* For each binary. */
    IdArray locations;
} Names;

void names_add_binary(Names *names, const BinaryMessage *message);
void names_add_symbol(Names *names, const SymbolMessage *message);
/* These take every message of their kind that comes in a row. They first start fetching what each
 * will need, so that the waits for memory overlap. */
void names_add_addresses(Names *names, Text *messages);
void names_add_traces(Names *names, Text *messages);
void names_free(Names *names);

#endif
