/* Finds the files of a directory tree, and what each holds. */
#ifndef PARSERS_CORE_WALK_H
#define PARSERS_CORE_WALK_H

#include "parsers/core/format.h"

typedef struct {
    char *path;
    const Format *format; /* NULL for any other file, and `fault` then says why. */
    Error fault;
    bool is_directory; /* Only one that cannot be read is listed. */
    bool is_broken;    /* It is empty, ends early or cannot be read. */
} Found;

typedef ARRAY(Found) Findings;

/* In the order of the names, following links, and entering each directory once. `origin` names the
 * top, and lends its error and its watcher. Free the findings even after a failure. */
bool walk_directory(Findings *findings, const Origin *origin);
void findings_free(Findings *findings);

#endif
