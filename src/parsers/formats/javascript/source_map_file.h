/* Reads a source map from its own file, or from the end of its script. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_SOURCE_MAP_FILE_H
#define PARSERS_FORMATS_JAVASCRIPT_SOURCE_MAP_FILE_H

#include "base/error.h"
#include "parsers/formats/javascript/source_map.h"

/* Reads the map that the script at this path ends in, or else the one whose path adds `.map`. False
 * when there is neither, or when the map is unusable, which sets `error`. So it is if the script is
 * of another build. The script need not exist. */
bool source_map_load(SourceMap *map, const char *script, Error *error);

#endif
