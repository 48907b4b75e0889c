/* Remembers texts that are slow to put together, since every key draws most of them again. It
 * starts over when it is full. */
#ifndef TUI_TEXT_CACHE_H
#define TUI_TEXT_CACHE_H

#include "base/dict.h"

/* Starts zeroed. */
typedef struct {
    Dict keys;
    ARRAY(Buffer) texts; /* By key. */
} TextCache;

/* The text for a key, which may be any bytes. It is empty until the caller fills it, and valid
 * until the next call. */
Buffer *text_cache_slot(TextCache *cache, Text key);
void text_cache_free(TextCache *cache);

#endif
