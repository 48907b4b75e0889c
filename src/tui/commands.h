/* What keys and clicks do while a view has them. They may edit the query, and tui/app.c then
 * rebuilds the tree. */
#ifndef TUI_COMMANDS_H
#define TUI_COMMANDS_H

#include "tui/state.h"

/* The view gets the first say, and what it leaves is handled here. */
void command_run(App *app, Action action);
void command_click(App *app, int x, int y);
/* Scrolls what the pointer is over. */
void command_wheel(App *app, Event event);

#endif
