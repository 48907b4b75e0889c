/* Whatever takes the keys away from the view for a while: prompts, pickers and pages. */
#ifndef TUI_DIALOGS_H
#define TUI_DIALOGS_H

#include "tui/app.h"

void dialog_search(App *app);
/* `mode` is MODE_PICK_METRIC or MODE_PICK_OTHER. */
void dialog_pick_metric(App *app, Mode mode);
void dialog_pick_threads(App *app);
void dialog_ask_file_name(App *app);

void dialog_handle(App *app, Event event);
void dialog_draw(App *app, Canvas body, Canvas bottom_line);
void dialog_close(App *app);

#endif
