/* Opens a source file in the user's editor. */
#ifndef TUI_EDITOR_H
#define TUI_EDITOR_H

#include "tui/state.h"

/* Serves REQUEST_EDIT. The editor has the terminal until it ends. */
void editor_run(App *app);

#endif
