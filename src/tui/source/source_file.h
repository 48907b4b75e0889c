/* Finds and reads the source files that a profile names. Those names are untrusted, so only
 * regular files of a modest size are ever opened. */
#ifndef TUI_SOURCE_SOURCE_FILE_H
#define TUI_SOURCE_SOURCE_FILE_H

#include "tui/settings.h"

typedef struct {
    char *name; /* As the profile has it. */
    char *path; /* Absolute; NULL when it was not found. */
    /* None of the name's directories matched, so it may be another file of the same base name. */
    bool is_guess;
    Buffer text;
    ARRAY(Text) lines;
} SourceFile;

/* The files that were read lately, so that moving among a file's functions reads it once. Starts
 * zeroed. */
typedef ARRAY(SourceFile *) SourceFiles;

/* Tries the name as it is and under each directory, with ever fewer of its leading directories.
 * The result lasts until source_files_trim(). */
const SourceFile *source_files_open(SourceFiles *files, Text name, const Directories *directories)
    __attribute__((returns_nonnull));
/* Lets go of all once they are many or large. */
void source_files_trim(SourceFiles *files);
void source_files_free(SourceFiles *files);

/* Empty when the file lacks the line, which counts from 1. */
static inline Text source_line(const SourceFile *file, size_t line)
{
    return line && line <= file->lines.count ? file->lines.at[line - 1] : (Text){0};
}

#endif
