/* Finds the format of an input from its content alone. */
#ifndef PARSERS_CORE_DETECT_H
#define PARSERS_CORE_DETECT_H

#include "parsers/core/format.h"

typedef struct {
    const Format *format;
    void (*read)(Import *import); /* The one of its readers that fits. */
    bool is_json;
} Detected;

/* Stacks the decoders on *input and leaves it where the reader should start. With `named`, only
 * that format is considered, and it is used even when its probe says no. Looks at no more than
 * `patience` bytes. On no match the input fails, with what the file is instead if that is known. */
Detected detect(Input **input, const Format *named, size_t patience);

#endif
