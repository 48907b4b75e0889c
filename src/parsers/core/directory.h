/* Picks the profiles out of a directory tree. */
#ifndef PARSERS_CORE_DIRECTORY_H
#define PARSERS_CORE_DIRECTORY_H

#include "parsers/core/format.h"

typedef ARRAY(char *) OwnedPaths;

typedef struct {
    OwnedPaths paths; /* Sorted. */
    const Format *format;
    uint32_t skipped;
    char *skipped_summary; /* Names what was skipped; NULL when nothing was. */
} Listing;

/* Lists the files of one format: `wanted`, or else the one that most profiles there have. Fails
 * when there are none. `origin` names the directory, and lends its error and its watcher. */
bool directory_list(Listing *listing, const Origin *origin, const Format *wanted);
void listing_free(Listing *listing);

#endif
