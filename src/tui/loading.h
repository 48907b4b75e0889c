/* What the screen says while a profile loads. */
#ifndef TUI_LOADING_H
#define TUI_LOADING_H

#include "model/progress.h"
#include "tui/widgets/grid.h"

/* "loading 43%", "loading 12.0 MiB" or "loading 7/2000". */
void loading_describe(char *into, size_t size, const Progress *progress);
/* The whole screen, for as long as there is nothing else to show. */
void loading_draw(Canvas screen, const Progress *progress);

#endif
