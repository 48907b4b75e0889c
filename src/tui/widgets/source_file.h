/* Finds and reads the source files that a profile names. Those names are untrusted, so only
 * regular files of a modest size are ever opened. */
#ifndef TUI_WIDGETS_SOURCE_FILE_H
#define TUI_WIDGETS_SOURCE_FILE_H

#include "tui/settings.h"

/* The absolute path, for the caller to free, or NULL. The name is tried beneath each directory and,
 * if absolute, as it stands; and then again with ever fewer of its leading directories. */
char *source_find(Text name, const Directories *directories);

/* Replaces `into` with the file's text. False when it cannot be read. */
bool source_read(const char *path, Buffer *into);

#endif
