#include "tui/text_cache.h"

enum { MOST_TEXTS = 2048 };

Buffer *text_cache_slot(TextCache *cache, Text key)
{
    if (cache->texts.count == MOST_TEXTS)
        text_cache_free(cache);
    const uint32_t id = dict_intern(&cache->keys, key);
    ARRAY_EXTEND(&cache->texts, (size_t)id + 1, 0);
    return &cache->texts.at[id];
}

void text_cache_free(TextCache *cache)
{
    ARRAY_EACH (text, &cache->texts)
        ARRAY_FREE(text);
    ARRAY_FREE(&cache->texts);
    dict_free(&cache->keys);
    *cache = (TextCache){0};
}
