/* Turns the symbols of C++, Rust, D, OCaml and Haskell into the names their authors wrote. */
#ifndef PARSERS_SYMBOLS_DEMANGLE_H
#define PARSERS_SYMBOLS_DEMANGLE_H

#include "base/text.h"

/* Replaces `into` with the readable name, which has no Rust hash but keeps `@plt` or a version.
 * False when the symbol needs no change. */
bool demangle(Buffer *into, Text symbol);
/* The same as perf names a function: with neither parameters nor a return type. */
bool demangle_without_parameters(Buffer *into, Text symbol);
/* The `_1302` of an OCaml symbol, which the readable name lacks; empty for other symbols. It
 * changes from build to build, but it alone tells a module's local functions of one name apart. */
Text demangle_stamp(Text symbol);

#endif
