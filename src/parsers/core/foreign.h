/* Says what a file is when it is no profile, and how to get one from it. */
#ifndef PARSERS_CORE_FOREIGN_H
#define PARSERS_CORE_FOREIGN_H

#include "base/text.h"

const char *foreign_describe(Text start, bool is_binary);

#endif
