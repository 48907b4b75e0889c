/* What keys and clicks do while a view has them. */
#ifndef TUI_COMMANDS_H
#define TUI_COMMANDS_H

#include "tui/app.h"

/* The view gets the first say, and what it leaves is handled here. */
void command_run(App *app, Action action);
void command_click(App *app, int x, int y);
/* Scrolls what the pointer is over. */
void command_wheel(App *app, Event event);

/* Shows the query's latest change, or takes it back if it fails or leaves nothing. */
void command_apply_query(App *app);
/* Moves to the heaviest match of a search that has just changed. */
void command_show_first_match(App *app);

#endif
