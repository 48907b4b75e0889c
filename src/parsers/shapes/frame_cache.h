/* Remembers the location that a frame's text stands for, so that each text is taken apart once. */
#ifndef PARSERS_SHAPES_FRAME_CACHE_H
#define PARSERS_SHAPES_FRAME_CACHE_H

#include "parsers/core/import.h"

/* Starts zeroed. */
typedef struct {
    Dict texts;
    IdArray locations;
} FrameCache;

typedef Location ParseFrame(Import *import, Text text);

static inline LocationId frame_cache_get(FrameCache *cache, Import *import, Text text,
                                         ParseFrame *parse)
{
    const uint32_t id = dict_intern(&cache->texts, text);
    if (id == cache->locations.count) {
        const LocationId location = import_location(import, parse(import, text));
        ARRAY_PUSH(&cache->locations, location);
    }
    return cache->locations.at[id];
}

static inline void frame_cache_free(FrameCache *cache)
{
    dict_free(&cache->texts);
    ARRAY_FREE(&cache->locations);
}

#endif
