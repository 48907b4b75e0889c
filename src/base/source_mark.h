/* Notes on an exported file which profile it was made from, so that a directory that holds both
 * does not count them twice. The note is an extended attribute, as folded stacks have no room for
 * one that every reader accepts. It is void once the file is written again. */
#ifndef BASE_SOURCE_MARK_H
#define BASE_SOURCE_MARK_H

/* For a file whose last byte has been written. Does nothing where the system cannot keep it. */
void source_mark_set(int fd, const char *source);
/* The path of the source, for the caller to free; NULL for a file without a mark. */
char *source_mark_get(const char *path);

#endif
