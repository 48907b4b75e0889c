/* Turns files, pipes and directories into one profile. */
#ifndef PARSERS_LOAD_H
#define PARSERS_LOAD_H

#include "model/progress.h"
#include "parsers/core/format.h"

typedef ARRAY(const char *) Paths;

/* "-" is standard input. `format` and `watcher` may be NULL. NULL on failure. */
Profile *load_profile(const Paths *paths, const Format *format, const Watcher *watcher,
                      Error *error);

/* Reads one open input, and frees it. `format` may be NULL. */
Profile *load_input(Input *input, const Format *format);

#endif
