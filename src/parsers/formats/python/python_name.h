/* What Python's names say about its functions. */
#ifndef PARSERS_FORMATS_PYTHON_PYTHON_NAME_H
#define PARSERS_FORMATS_PYTHON_PYTHON_NAME_H

#include "base/text.h"

/* True for `<lambda>`, `<listcomp>` and the like, of which one file can have many. */
static inline bool python_name_is_anonymous(Text name)
{
    return text_starts(name, "<") && !text_is(name, "<module>");
}

#endif
