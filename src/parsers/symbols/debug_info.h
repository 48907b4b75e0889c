/* What DWARF says of an address: its line, and the calls that were inlined there. A compilation
 * unit or a function is indexed only when an address falls in it. */
#ifndef PARSERS_SYMBOLS_DEBUG_INFO_H
#define PARSERS_SYMBOLS_DEBUG_INFO_H

#include "parsers/symbols/elf_file.h"

#include <elfutils/libdw.h>

/* Where distributions install separate debug files. */
#define DEBUG_DIRECTORY "/usr/lib/debug"

typedef struct DebugInfo DebugInfo;

/* The strings last as long as the DebugInfo, and are NULL when unknown. */
typedef struct {
    const char *file;
    const char *directory; /* Of the compilation, which a relative file is in. */
    uint32_t line;
} SourceLine;

typedef struct {
    Dwarf_Die function; /* Its `addr` is the same for a function's copies, and NULL for none. */
    SourceLine line;
} SourceFrame;

typedef ARRAY(SourceFrame) SourceFrames;

bool debug_info_is_in(Elf *elf);
/* NULL when the file has none. It must outlive the result. */
DebugInfo *debug_info_open(ElfFile *file);
void debug_info_close(DebugInfo *info);

/* Replaces `frames` with the function that holds the address, followed by those that were inlined
 * into it, outermost first. There are none if the address is unknown. */
void debug_info_frames(DebugInfo *info, uint64_t address, SourceFrames *frames);

/* Returns the function's mangled name, or else its plain one. gcc mangles none for C++ that is
 * local to a file, so the result is then the outermost of its owners, and `members` is replaced
 * with the rest: `::Parser::next`. */
Text debug_info_name(DebugInfo *info, Dwarf_Die function, Buffer *members);
SourceLine debug_info_start(DebugInfo *info, Dwarf_Die function);

#endif
