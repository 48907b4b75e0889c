/* The symbols of OCaml and GHC, which no library demangles. They are valid names in C too, so each
 * function leaves alone what might be one. Both replace `into`, even when they return false. */
#ifndef PARSERS_SYMBOLS_DEMANGLE_ML_H
#define PARSERS_SYMBOLS_DEMANGLE_ML_H

#include "base/text.h"

/* `camlList__rev_merge_1302` gives `List.rev_merge`. */
bool demangle_ocaml(Buffer *into, Text symbol);
/* `base_GHCziBase_zpzp_info` gives `GHC.Base.++`. */
bool demangle_ghc(Buffer *into, Text symbol);

#endif
