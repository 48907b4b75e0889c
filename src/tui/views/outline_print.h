/* An outline as an indented table of text. */
#ifndef TUI_VIEWS_OUTLINE_PRINT_H
#define TUI_VIEWS_OUTLINE_PRINT_H

#include "tui/widgets/columns.h"

/* Prints the heaviest frames beneath `root`, as many as the session's limit allows, and says so
 * when there are more. */
void outline_print(Outline *outline, FrameId root, const Columns *columns, const Session *session,
                   FILE *out);

#endif
