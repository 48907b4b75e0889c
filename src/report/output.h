/* A destination that gets all of a report or none of it: a file is written under a temporary name
 * and renamed at the end. One output can be open at a time. */
#ifndef REPORT_OUTPUT_H
#define REPORT_OUTPUT_H

#include "base/error.h"

#include <stdio.h>

/* NULL or "-" is standard output. NULL on failure. */
FILE *output_open(const char *path, Error *error);
/* False when anything written was lost, or `error` is set already; a file that was there before is
 * then as it was. */
bool output_close(FILE *out, Error *error);

#endif
