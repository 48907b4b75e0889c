/* `perf script` prints "(inlined)" in place of the binary for an inlined frame, whose binary is
 * that of the frame it lies in. But it does the same for a real frame whose debug information has
 * another name than its symbol, such as `__GI___libc_free` or a compiler's clone. This finds the
 * binary of those, from the addresses at which each binary has been seen. */
#ifndef PARSERS_FORMATS_PERF_PERF_MODULES_H
#define PARSERS_FORMATS_PERF_PERF_MODULES_H

#include "base/intmap.h"
#include "parsers/core/import.h"

/* Starts zeroed. */
typedef struct {
    ARRAY(struct PerfModule) all;
    IntMap index;   /* Into `all`, by the module's name. */
    IntMap of_name; /* What was found for each function, so that it stays one function. */
} PerfModules;

void perf_modules_note(PerfModules *modules, StringId module, uint64_t address);
/* The module of the function of this name. `caller` is its caller's; either may be empty. */
StringId perf_modules_infer(PerfModules *modules, const Import *import, StringId name,
                            uint64_t address, StringId caller);
void perf_modules_free(PerfModules *modules);

#endif
