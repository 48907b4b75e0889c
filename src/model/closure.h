/* The names that compilers make up for closures. */
#ifndef MODEL_CLOSURE_H
#define MODEL_CLOSURE_H

#include "base/text.h"

/* What follows the name of the function that holds the closure: `.func2.1` of `main.run.func2.1`.
 * Empty for any other name. */
Text closure_suffix(Text name);
/* True for a lambda of C++, and for a template that was instantiated with one. */
bool closure_is_in_cplusplus_name(Text name);
/* True for a closure of any language, and for such a template. */
bool closure_is_in_name(Text name);
/* Replaces `into` with the name, with a star for the number of each closure: `main.run.func*`.
 * Empty if it has no closure. */
Text closure_without_numbers(Buffer *into, Text name);

#endif
