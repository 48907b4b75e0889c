/* Turns the symbols of C++ and Rust into the names their authors wrote. */
#ifndef PARSERS_SYMBOLS_DEMANGLE_H
#define PARSERS_SYMBOLS_DEMANGLE_H

#include "base/text.h"

/* Replaces `into` with the readable name, which has no Rust hash. False when the symbol needs no
 * change. */
bool demangle(Buffer *into, Text symbol);
/* The same as perf names a function: with neither parameters nor a return type. */
bool demangle_without_parameters(Buffer *into, Text symbol);

#endif
