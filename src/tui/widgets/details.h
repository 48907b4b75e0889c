/* The lines under a view that describe its selection. */
#ifndef TUI_WIDGETS_DETAILS_H
#define TUI_WIDGETS_DETAILS_H

#include "tui/selection.h"
#include "tui/widgets/grid.h"

/* It depends on the profile and the screen, never on the selection, so nothing jumps. */
int details_height(const Session *session, int width, int screen_height);
void details_draw(const Session *session, const Selection *selection, Canvas canvas);

/* Appends "213 ms 26.7%, self 210 ms", or in a comparison "1.20 s -> 1.50 s +25.0%". */
void details_append_figures(Buffer *into, const Session *session, FunctionId function,
                            const Cost *costs, MetricId metric, bool with_self);
/* Appends the file and line, and the module unless the name starts with it. */
void details_append_location(Buffer *into, const Session *session, FunctionId function);

#endif
