/* The list of threads, files and other labels, with each value's share, to keep some of them. */
#ifndef TUI_LABEL_PICKER_H
#define TUI_LABEL_PICKER_H

#include "tui/history.h"
#include "tui/session.h"
#include "tui/widgets/picker.h"

/* Fills an empty picker. `height` is that of the screen, which the keys share. */
void label_picker_fill(Picker *picker, const Session *session, int height);
/* Changes the query as the marked choices ask. */
void label_picker_apply(const Picker *picker, Session *session, History *history);

#endif
