/* Opens the files that a profile names. Their paths are untrusted, so only regular files count. */
#ifndef PARSERS_SYMBOLS_ELF_FILE_H
#define PARSERS_SYMBOLS_ELF_FILE_H

#include "base/text.h"

#include <gelf.h>
#include <sys/stat.h>

/* A descriptor, or -1. A device or a named pipe is never opened. */
int regular_file_open(const char *path, struct stat *status);
/* Appends what a regular file holds past `offset`, and ends it with a NUL. False if there is none.
 */
bool regular_file_read(const char *path, uint64_t offset, Buffer *into);

/* Nanoseconds since 1970, or 0 when unknown. */
typedef struct {
    double created, modified;
} FileTimes;

/* Zeroed unless it is a regular file. */
FileTimes file_times(int fd);

/* A program, a library or a debug file, mapped into memory. Zeroed for none. */
typedef struct {
    Elf *elf;
    char *path;
    ARRAY(char *) unpacked; /* Sections that were compressed. */
} ElfFile;

ElfFile elf_file_open(const char *path);
/* The same, but only if the file has this build id. */
ElfFile elf_file_open_build(const char *path, Text build_id);
/* The vDSO that the running kernel has given this process. It has no path. */
ElfFile elf_file_own_vdso(void);
/* The ELF file that is compressed into a section of another. It has no path. */
ElfFile elf_file_open_embedded(Elf *elf, const char *section);
void elf_file_close(ElfFile *file);
/* Gives back the memory of the pages that were looked at. They return when they are needed. */
void elf_file_drop_pages(const ElfFile *file);

/* Raw bytes; empty when there is none. */
Text elf_build_id(Elf *elf);
/* False when either is empty. Older versions of perf pad a short id with zeros. */
bool build_ids_match(Text a, Text b);
/* "DIRECTORY/.build-id/ab/cdef...SUFFIX", for the caller to free. */
char *build_id_path(const char *directory, Text build_id, const char *suffix);
/* The path of a file that `perf record` saved in its build-id cache, for the caller to free. */
char *build_id_cache_path(Text build_id, const char *file);

/* Also gets the section's header. The name is empty for a section without contents. */
Text elf_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header);
/* The first section of this name that has contents, with its header; or NULL. */
Elf_Scn *elf_section_named(Elf *elf, const char *name, GElf_Shdr *header);

#endif
