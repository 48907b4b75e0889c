/* samply saves native frames as addresses within their libraries. They are named from the library,
 * if the same build is here, or else from the file that --unstable-presymbolicate writes. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_GECKO_NAMES_H
#define PARSERS_FORMATS_JAVASCRIPT_GECKO_NAMES_H

#include "base/intmap.h"
#include "parsers/symbols/binary_set.h"

typedef struct {
    bool is_known; /* It has been looked for. */
    Symboliser *symboliser;
    uint64_t base;    /* The address from which the profile's addresses count. */
    IntMap names;     /* By address, from the sidecar. */
    IntMap locations; /* By address, since each thread lists the same ones again. */
} GeckoLibrary;

/* Starts zeroed, but for the first two. */
typedef struct {
    Import *import;
    const json_t *listed; /* The profile's `libs`. */
    ARRAY(GeckoLibrary) libraries;
    BinarySet binaries;
    json_t *sidecar;
    bool has_sought_sidecar;
} GeckoNames;

/* `index` is the library's in `listed`. NO_LOCATION when nothing names the address. */
LocationId gecko_names_locate(GeckoNames *names, uint32_t index, uint64_t address);
void gecko_names_free(GeckoNames *names);

#endif
