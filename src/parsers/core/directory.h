/* Picks the profiles out of a directory tree. */
#ifndef PARSERS_CORE_DIRECTORY_H
#define PARSERS_CORE_DIRECTORY_H

#include "parsers/core/format.h"

typedef ARRAY(char *) OwnedPaths;
typedef ARRAY(Error) Errors;

typedef struct {
    OwnedPaths paths; /* Sorted. */
    const Format *format;
    /* For what is likely to be one of the profiles, or to hold some, but cannot be read. */
    Errors faults;
    uint32_t skipped;      /* Without the faults. */
    char *skipped_summary; /* Names what was skipped; NULL when nothing was. */
} DirectoryListing;

/* Lists the files of one format: `wanted`, or else the one that most profiles there have. Fails
 * when there are none. `origin` names the directory, and lends its error and its watcher. */
bool directory_list(DirectoryListing *listing, const Origin *origin, const Format *wanted);
void directory_listing_free(DirectoryListing *listing);

/* `x.folded` for `x.folded.gz`, `x.folded.bak` and the like. */
Text path_of_original(Text path);

#endif
