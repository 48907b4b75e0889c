/* Austin's text has the layout of folded stacks, but its numbers are microseconds or bytes:
 *
 *     # austin: 3.7.0
 *     # mode: wall
 *     P310;T0:310;/srv/app.py:main:20;/srv/app.py:parse:4 300
 */
#ifndef PARSERS_FORMATS_FOLDED_AUSTIN_H
#define PARSERS_FORMATS_FOLDED_AUSTIN_H

#include "parsers/core/import.h"

/* True when a line of the text is Austin's header. */
bool austin_has_header(Text head);
void austin_read(Import *import);

#endif
