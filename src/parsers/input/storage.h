/* The memory behind an input's window. */
#ifndef PARSERS_INPUT_STORAGE_H
#define PARSERS_INPUT_STORAGE_H

#include "base/text.h"

/* This many bytes past a window can be read, and the first is NUL, so scans need no bounds. */
enum { INPUT_PADDING = 64 };

typedef struct {
    char *bytes;
    size_t capacity; /* Not counting the padding. */
} InputStorage;

InputStorage storage_new(size_t capacity);
/* Moves `unread`, which may lie elsewhere, to the start, with at least `room` bytes after it. */
void storage_keep(InputStorage *storage, Text unread, size_t room);

#endif
