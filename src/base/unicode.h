/* The one place where a profile's bytes become characters. Nothing here depends on the locale. */
#ifndef BASE_UNICODE_H
#define BASE_UNICODE_H

#include "base/text.h"

/* Takes one character from text that is not empty, as something safe to show: bad UTF-8 and
 * characters that steer a terminal or reorder a line become U+FFFD, and a tab becomes a blank. */
uint32_t unicode_take_printable(Text *text);

/* Columns on a terminal: 0, 1 or 2. */
int unicode_width(uint32_t character);
size_t unicode_text_width(Text text);

void unicode_append(Buffer *buffer, uint32_t character);
/* Appends what unicode_take_printable() makes of the text. */
void unicode_append_printable(Buffer *buffer, Text text);
/* Replaces only bad UTF-8, for formats that escape the rest themselves. */
void unicode_append_valid(Buffer *buffer, Text text);

#endif
