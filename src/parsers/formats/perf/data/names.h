/* Names the codes that the replay announces, and makes its traces the profile's. */
#ifndef PARSERS_FORMATS_PERF_DATA_NAMES_H
#define PARSERS_FORMATS_PERF_DATA_NAMES_H

#include "parsers/formats/perf/data/messages.h"
#include "parsers/symbols/symboliser.h"

/* A trace that has a frame without a name in an image. */
typedef struct {
    TraceId trace;
    ImageId image;
} Unnamed;

/* Starts zeroed, but for `import`. */
typedef struct {
    Import *import;
    ARRAY(Unnamed) unnamed; /* No pair is there twice. */

    /* The rest is private. */
    ARRAY(struct NamedImage) images;
    ARRAY(struct NamedCode) codes;
    Dict symboliser_keys;
    ARRAY(Symboliser *) symbolisers;
    IdArray locations;
} Names;

void names_add_binary(Names *names, const BinaryMessage *message);
void names_add_address(Names *names, const AddressMessage *message);
void names_add_symbol(Names *names, const SymbolMessage *message);
void names_add_trace(Names *names, const TraceMessage *message, const CodeId *codes);
void names_free(Names *names);

/* NULL unless the image was announced as a binary. */
const Binary *names_binary(const Names *names, ImageId image);

#endif
