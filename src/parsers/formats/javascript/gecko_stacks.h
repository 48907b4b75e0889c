/* What the frames and stacks of a Firefox profile mean. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_GECKO_STACKS_H
#define PARSERS_FORMATS_JAVASCRIPT_GECKO_STACKS_H

#include "parsers/formats/javascript/gecko_scope.h"

/* Fills in `links` and `is_idle` of each scope that has a stack table. */
void gecko_link_stacks(Import *import, GeckoDocument *document);

#endif
