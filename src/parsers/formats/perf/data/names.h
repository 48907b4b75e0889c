/* Names the codes that the replay announces, and makes its traces the profile's. */
#ifndef PARSERS_FORMATS_PERF_DATA_NAMES_H
#define PARSERS_FORMATS_PERF_DATA_NAMES_H

#include "parsers/formats/perf/data/messages.h"
#include "parsers/symbols/symboliser.h"

/* Starts zeroed, but for `import`. */
typedef struct {
    Import *import;
    IdArray location_of_code; /* That of a CodeId is at one less. */
    IdArray unnamed_in;       /* For a code's location that has no name, its image; or else NONE. */

    /* The rest is private. */
    ARRAY(Symboliser *) symbolisers; /* For each binary. */
    IdArray locations;
} Names;

void names_add_binary(Names *names, const BinaryMessage *message);
void names_add_address(Names *names, const AddressMessage *message);
void names_add_symbol(Names *names, const SymbolMessage *message);
/* Takes all the traces that the messages start with. */
void names_add_traces(Names *names, Text *messages);
void names_free(Names *names);

#endif
