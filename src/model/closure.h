/* The names that compilers make up for closures. */
#ifndef MODEL_CLOSURE_H
#define MODEL_CLOSURE_H

#include "base/text.h"

/* What follows the name of the function that holds the closure: `.func2.1` of `main.run.func2.1`.
 * Empty for any other name. */
Text closure_suffix(Text name);

#endif
