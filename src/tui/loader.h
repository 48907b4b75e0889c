/* Reads a profile and its base, for the screen and for reports alike. */
#ifndef TUI_LOADER_H
#define TUI_LOADER_H

#include "base/error.h"
#include "model/progress.h"

/* Where profiles come from. The callbacks may run on any thread, and return NULL on failure. */
typedef struct {
    Profile *(*load)(void *context, const Watcher *watcher, Error *error);
    Profile *(*load_base)(void *context, const Watcher *watcher, Error *error); /* Optional. */
    bool can_reload;
    bool reads_terminal; /* The profile is pasted, so the screen must wait. */
    void *context;
} Loader;

/* Reads the profile, and at the same time the base if the loader has one. `watcher` may be NULL.
 * NULL, and no base, on failure. */
Profile *loader_read(const Loader *loader, const Watcher *watcher, Profile **base, Error *error);

#endif
