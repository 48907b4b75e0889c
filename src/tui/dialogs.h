/* Whatever takes the keys away from the view for a while: prompts, pickers and pages. */
#ifndef TUI_DIALOGS_H
#define TUI_DIALOGS_H

#include "tui/state.h"

void dialog_search(App *app);
/* `mode` is MODE_PICK_METRIC or MODE_PICK_OTHER. */
void dialog_pick_metric(App *app, Mode mode);
void dialog_pick_labels(App *app);
void dialog_ask_file_name(App *app);

/* Returns an action that the dialog leaves to the view, or ACTION_NONE. */
Action dialog_handle(App *app, Event event);
/* Fills an open picker from a new profile, while the old one is still alive. */
void dialog_refresh(App *app);
void dialog_draw(App *app, Canvas body, Canvas bottom_line);
void dialog_close(App *app);
/* Also ends a search that is being typed. */
void dialog_cancel(App *app);

#endif
