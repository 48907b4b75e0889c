/* Says what a file is when it is no profile, and how to get one from it. */
#ifndef PARSERS_CORE_FOREIGN_H
#define PARSERS_CORE_FOREIGN_H

#include "base/text.h"

/* True when a text starts as a file of a known kind does. */
bool foreign_is_known(Text start);
const char *foreign_describe(Text start, bool is_binary);

#endif
