/* The viewer on a real terminal: its event loop, during loads and after them. */
#ifndef TUI_RUN_H
#define TUI_RUN_H

#include "tui/viewer.h"

/* Returns with the terminal restored, and the profile's warnings printed. If the user quits
 * during work that cannot stop at once, it ends the program instead. */
RunResult run_viewer(const Settings *settings, Query *query, PrintSize print, const Loader *loader,
                     Error *error);

#endif
