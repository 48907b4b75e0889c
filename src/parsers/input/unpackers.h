/* The kinds of compression, each a thin layer over its library. */
#ifndef PARSERS_INPUT_UNPACKERS_H
#define PARSERS_INPUT_UNPACKERS_H

#include "base/text.h"

/* What one call of a library did. */
typedef struct {
    size_t consumed, produced;
    bool at_boundary; /* A stream ended. Another may follow. */
    const char *fault;
} UnpackStep;

typedef struct {
    const char *name;
    /* How a stream starts, with `?` for any byte. The second is optional. */
    Text magics[2];
    void *(*start)(void);
    UnpackStep (*step)(void *state, Text packed, char *into, size_t room);
    void (*stop)(void *state);
} Unpacker;

enum { UNPACKER_COUNT = 4 };

extern const Unpacker unpackers[UNPACKER_COUNT];

#endif
