/* Where the profile comes from, and can come from again: files and URLs, a command that prints one,
 * or a program that perf records. */
#ifndef SOURCES_SOURCE_H
#define SOURCES_SOURCE_H

#include "model/combine/heap_series.h"
#include "parsers/load.h"
#include "sources/console.h"
#include "sources/watch.h"

#include <sys/types.h>

/* Starts zeroed, which reads the files. */
typedef struct {
    /* The options of these names. */
    bool record, watch;
    pid_t pid;
    const char *from;
    double duration, every; /* Seconds, or 0. */

    /* Set by source_settle(). */
    Paths command;
    char *name; /* NULL for files. */

    /* Set by source_prepare(). */
    Console *console; /* NULL for files. */
    Watch *changes;   /* NULL without `watch`. */
    bool must_succeed;
    off_t input_start;

    HeapHistory *heap; /* Of the readings so far; NULL unless it repeats. */
} Source;

/* Checks that the options go together. With `record`, it takes the paths for its command. False on
 * wrong usage. */
bool source_settle(Source *source, Paths *paths, Error *error);

/* What the profile is wanted for. Off the screen, a program's output goes to standard error, and
 * Ctrl-C ends the recording. A gate does not trust the profile of a program that failed. */
typedef enum { FOR_SCREEN, FOR_REPORT, FOR_GATE } Purpose;

bool source_prepare(Source *source, const Paths *paths, Purpose purpose, Error *error);
void source_free(Source *source);

/* Runs the command or the recording once. `format` and `watcher` may be NULL. NULL on failure. */
Profile *source_run(const Source *source, const Format *format, const Watcher *watcher,
                    Error *error);
/* As load_joined(), but a path may be a URL. */
Profile *source_read_paths(const Paths *paths, const Format *format, Joining joining,
                           const Watcher *watcher, Error *error);

/* Takes over a reading. If the source repeats and that is a heap profile, it returns the heap over
 * all readings in its place. */
Profile *source_add_reading(const Source *source, Profile *reading);

static inline bool source_repeats(const Source *source)
{
    return source->watch || source->every > 0;
}

static inline bool source_records(const Source *source)
{
    return source->record || source->pid;
}

/* True for the name of a file to save the recording in. */
static inline bool is_recording_path(const char *path)
{
    return text_ends(text_of(path), ".data");
}

#endif
