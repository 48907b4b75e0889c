/* The paths of scripts. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_SCRIPT_PATH_H
#define PARSERS_FORMATS_JAVASCRIPT_SCRIPT_PATH_H

#include "base/text.h"

/* The path of a file: URL, in `scratch`; any other URL as it is. */
Text script_path(Buffer *scratch, Text url);
/* The path, in `scratch`, of a source that the map of `script` lists under `root`. */
Text script_source_path(Buffer *scratch, Text script, Text root, Text source);

#endif
