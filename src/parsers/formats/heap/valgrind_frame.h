/* A frame as Valgrind's tools print it, and dhat-rs after them. */
#ifndef PARSERS_FORMATS_HEAP_VALGRIND_FRAME_H
#define PARSERS_FORMATS_HEAP_VALGRIND_FRAME_H

#include "parsers/core/import.h"

/* `0x1093EF: name (file:line)`, with or without a column, or `0x48FA7B9: name (in module)`. Any
 * other text is a name. */
LocationId valgrind_frame(Import *import, Text frame);

#endif
