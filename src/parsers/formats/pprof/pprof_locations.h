/* Turns a pprof file's locations, functions and mappings into the profile's. */
#ifndef PARSERS_FORMATS_PPROF_PPROF_LOCATIONS_H
#define PARSERS_FORMATS_PPROF_PPROF_LOCATIONS_H

#include "parsers/formats/pprof/pprof_file.h"

typedef struct {
    LocationId whole;
    /* Its outer frames, up to the first that the file asks to drop. That may leave NO_LOCATION. */
    LocationId kept;
} PprofLocation;

/* One for each of the file's locations, and then one that stands for any that a cut file lacks.
 * The caller frees them. */
PprofLocation *pprof_read_locations(const PprofFile *file, Import *import);

#endif
