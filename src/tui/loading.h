/* What the screen says while a profile loads, or other work takes long. */
#ifndef TUI_LOADING_H
#define TUI_LOADING_H

#include "tui/load_job.h"
#include "tui/widgets/grid.h"

/* "loading 43%", "loading 12.0 MiB", "loading 7/2000" or "comparing". */
void loading_describe(char *into, size_t size, const LoadStatus *status);
/* The whole screen, for as long as there is nothing else to show. `console` is that of the
 * program that the profile will come from, or NULL. */
void loading_draw(Canvas screen, const LoadStatus *status, const char *activity, Console *console);

typedef struct {
    int64_t milliseconds; /* So far. */
    bool can_cancel, is_cancelled;
    bool is_typing; /* A prompt has the keys, so `q` does not quit. */
} Work;

/* Covers the bottom line. */
void loading_draw_work(Canvas screen, Work work);

#endif
