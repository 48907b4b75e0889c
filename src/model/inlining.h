/* Which functions the compiler copied into their callers. */
#ifndef MODEL_INLINING_H
#define MODEL_INLINING_H

#include "model/locations.h"

typedef enum __attribute__((packed)) {
    INLINED_NOWHERE,
    INLINED_IN_PLACES,
    INLINED_EVERYWHERE
} Inlining;

/* One for each of so many functions, for the caller to free. */
Inlining *inlining_find(const Locations *locations, size_t function_count);

#endif
