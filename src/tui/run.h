/* The viewer on a real terminal: its event loop, during loads and after them. */
#ifndef TUI_RUN_H
#define TUI_RUN_H

#include "model/progress.h"
#include "tui/settings.h"

/* Where profiles come from. The callbacks return NULL on failure. */
typedef struct {
    Profile *(*load)(void *context, const Watcher *watcher, Error *error);
    Profile *(*load_base)(void *context, const Watcher *watcher, Error *error); /* Optional. */
    bool can_reload;
    void *context;
} Loader;

typedef enum { RUN_DONE, RUN_FAILED, RUN_MISUSED } RunResult;

/* Returns with the terminal restored, and the profile's warnings printed. */
RunResult run_viewer(const Settings *settings, Query *query, PrintSize print, const Loader *loader,
                     Error *error);

#endif
