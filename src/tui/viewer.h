/* The App on a real terminal, with the profiles that it shows and the load that brings the next.
 * tui/run.c feeds it keys, and tui/updates.c profiles. */
#ifndef TUI_VIEWER_H
#define TUI_VIEWER_H

#include "tui/app.h"
#include "tui/busy.h"
#include "tui/load_job.h"

typedef enum { RUN_DONE, RUN_FAILED, RUN_MISUSED } RunResult;

typedef struct {
    LoadJob *job; /* NULL when none runs. */
    LoadKind kind;
    bool is_automatic; /* No key asked for it, so it stays out of the user's way. */
    bool is_cancelled;
    /* A load that ends before it is announced shows no progress, and one that fails no screen. */
    bool is_announced;
    bool has_shown_snapshot;
    int64_t started_at;
    int64_t progress_at, snapshot_at; /* When to ask next. */
    LoadStatus status;
} Load;

typedef struct {
    App app;
    const Loader *loader;
    Profile *profile, *base;
    bool is_own_base; /* The profile was made the base, and has not been read again since. */

    Load load;
    int64_t reload_at; /* When the next automatic load is due. */
    time_t read_at;    /* When the profile was read. */
    char *failure;     /* Why the last automatic load failed, or NULL. */
    char activity[64];

    Busy busy;
    Typeahead keys;
    bool needs_drawing, needs_showing;

    bool has_quit;
    RunResult result;
    Error *error;
} Viewer;

static inline void viewer_fail(Viewer *viewer, RunResult result)
{
    viewer->result = result;
    viewer->has_quit = true;
}

/* Each does nothing unless it is needed. */
void viewer_open_terminal(Viewer *viewer);
void viewer_draw(Viewer *viewer);
void viewer_show(Viewer *viewer);

#endif
