/* A line that the user is typing, edited at its end. */
#ifndef TUI_WIDGETS_LINE_EDIT_H
#define TUI_WIDGETS_LINE_EDIT_H

#include "tui/actions.h"
#include "tui/widgets/grid.h"

enum { LONGEST_LINE = 4096 };

/* A pasted byte arrives as a key of this plus the byte, which a line takes and no binding does. */
enum { PRESS_PASTED = 0x200 };

/* Types or erases. False for a key that edits nothing. */
bool line_edit(Buffer *line, int key);
/* Writes the prompt, the line and a caret, as canvas_write() does. */
void line_draw(Canvas *canvas, const char *prompt, Text line);

#endif
