/* Runs an input's source on a second core, so that reading, unpacking and counting lines overlap
 * with parsing. Only input.c uses it, and only for regular files, which never block. */
#ifndef PARSERS_INPUT_AHEAD_H
#define PARSERS_INPUT_AHEAD_H

#include "parsers/input/input.h"

/* This many bytes before a block, and INPUT_PADDING after it, are the borrower's to write. */
enum { AHEAD_HEADROOM = 32 << 10 };

typedef struct {
    char *at;
    size_t length; /* 0 at the end. */
    size_t lines;
} Block;

/* Takes over the input's source and all beneath it, until ahead_stop(). NULL when there is no
 * second core, or no thread to be had. */
ReadAhead *ahead_start(const Input *input);
void ahead_stop(ReadAhead *ahead, Origin *origin);

/* Lends the next block, which lasts until the call after the next. It brings the origin up to
 * date, at the end also with any failure. */
Block ahead_next(ReadAhead *ahead, Origin *origin);

#endif
