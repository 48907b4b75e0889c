/* The answers to --help, --version and --list-formats. */
#ifndef CLI_USAGE_H
#define CLI_USAGE_H

#include "cli/options.h"

#include <stdio.h>

#define FLAMETOP_VERSION "2.0.0"
#define FLAMETOP_DATE "2027-01-02"

void usage_help(FILE *out);
void usage_version(FILE *out);
void usage_formats(FILE *out);

/* Appends an option as --help and the manual show it: "-o, --output FILE". */
void usage_append_synopsis(Buffer *into, const OptionSpec *spec);

#endif
