/* How far into a stream a reader is, for messages. */
#ifndef PARSERS_INPUT_POSITION_H
#define PARSERS_INPUT_POSITION_H

#include "base/text.h"

typedef enum {
    POSITION_IN_LINES,
    POSITION_IN_BYTES,
    POSITION_UNKNOWN, /* The bytes are not the file's. */
} PositionKind;

/* Starts zeroed. */
typedef struct {
    PositionKind kind;
    uint64_t bytes, newlines; /* Passed so far. Only POSITION_IN_LINES counts the latter. */
    bool is_after_newline;
} InputPosition;

InputPosition position_after(InputPosition position, Text passed);

/* The line of the last byte that was passed, from 1. */
static inline uint64_t position_line(InputPosition position)
{
    return position.newlines + !position.is_after_newline;
}

/* What follows the file's name in a message: ":12", ": byte 34" or "". The caller frees it. */
char *position_describe(InputPosition position);

#endif
