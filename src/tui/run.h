/* The viewer on a real terminal: its event loop, during loads and after them. */
#ifndef TUI_RUN_H
#define TUI_RUN_H

#include "tui/load_job.h"
#include "tui/settings.h"

typedef enum { RUN_DONE, RUN_FAILED, RUN_MISUSED } RunResult;

/* Returns with the terminal restored, and the profile's warnings printed. If the user quits
 * during work that cannot stop at once, it ends the program instead. */
RunResult run_viewer(const Settings *settings, Query *query, PrintSize print, const Loader *loader,
                     Error *error);

#endif
