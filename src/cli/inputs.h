/* What follows from the paths that the command line names. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "cli/options.h"

/* Falls back on standard input, and derives the title and where sources may be from the inputs.
 * False on wrong usage. */
bool inputs_settle(Options *options, bool stdin_is_terminal, Error *error);
bool names_standard_input(const Paths *paths);

#endif
