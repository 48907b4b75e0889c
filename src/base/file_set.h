/* A set of files by identity, so that links and other spellings of a path are the same file. */
#ifndef BASE_FILE_SET_H
#define BASE_FILE_SET_H

#include "base/dict.h"

#include <sys/stat.h>

/* False when it was there already. */
bool file_set_add(Dict *files, const struct stat *status);
/* True when the path names a regular file of the set. */
bool file_set_has(const Dict *files, const char *path);

#endif
