/* The answers to --help, --version and --list-formats. */
#ifndef CLI_USAGE_H
#define CLI_USAGE_H

#include <stdio.h>

#define FLAMETOP_VERSION "1.0.0"

void usage_help(FILE *out);
void usage_version(FILE *out);
void usage_formats(FILE *out);

#endif
