/* Turns files, pipes and directories into one profile. */
#ifndef PARSERS_LOAD_H
#define PARSERS_LOAD_H

#include "model/progress.h"
#include "parsers/core/format.h"

typedef ARRAY(const char *) Paths;

/* What several files are to each other. */
typedef enum {
    JOIN_FILES,         /* Unknown; they add up. */
    JOIN_PARTS,         /* Parts of one job, which add up. */
    JOIN_RUNS,          /* Runs of one job, whose figures are means. */
    JOIN_RUNS_OF_PARTS, /* Each path is a run, and a directory's files are its parts. */
} Joining;

/* An input that the caller has opened, and closes. It stands among the paths by its name. */
typedef struct {
    const char *name;
    int fd;
    bool is_recorded_here;
} OpenInput;

typedef ARRAY(OpenInput) OpenInputs;

/* "-" is standard input. `format` and `watcher` may be NULL. NULL on failure. */
Profile *load_joined(const Paths *paths, const Format *format, Joining joining,
                     const Watcher *watcher, Error *error);
/* The same, where some paths are the very names of open inputs. */
Profile *load_opened(const Paths *paths, const OpenInputs *opened, const Format *format,
                     Joining joining, const Watcher *watcher, Error *error);
/* load_opened() for one input alone. */
Profile *load_open_input(OpenInput input, const Format *format, const Watcher *watcher,
                         Error *error);

/* Reads one open input, and frees it. `format` may be NULL. */
Profile *load_input(Input *input, const Format *format);

#endif
