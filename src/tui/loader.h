/* Reads a profile and its base, for the screen and for reports alike. */
#ifndef TUI_LOADER_H
#define TUI_LOADER_H

#include "sources/source.h"

/* Where profiles come from. The callbacks may run on any thread, and return NULL on failure. */
typedef struct {
    Profile *(*load)(void *context, const Watcher *watcher, Error *error);
    Profile *(*load_base)(void *context, const Watcher *watcher, Error *error); /* Optional. */
    bool can_reload;
    bool reads_terminal; /* The profile is pasted, so the screen must wait. */
    /* A program is profiled, which must not compete with a load, and is compared as it runs. */
    bool reads_base_first;
    const Source *source; /* For the screen to follow. */
    void *context;
} Loader;

/* Reads the profile, and at the same time the base if the loader has one. `watcher` may be NULL.
 * NULL, and no base, on failure. */
Profile *loader_read(const Loader *loader, const Watcher *watcher, Profile **base, Error *error);

#endif
