/* How Go's runtime writes functions and labels, in its profiles and its stack dumps alike. */
#ifndef PARSERS_FORMATS_PPROF_GO_TEXT_H
#define PARSERS_FORMATS_PPROF_GO_TEXT_H

#include "parsers/core/import.h"

/* `net/http` of `net/http.(*conn).serve`. Empty for a function in another language. */
Text go_package(Text name, Text file);
/* A frame from `NAME FILE:LINE`. The name may end in an offset. */
Location go_parse_frame(Import *import, Text text);
/* Adds those of `{"route":"/cart", "tenant":"acme"}` to import->labels. Quotes are optional. */
void go_import_labels(Import *import, Text text);

#endif
