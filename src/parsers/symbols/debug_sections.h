/* Readies a file's DWARF sections for libdw, which would unpack them all, and slowly. */
#ifndef PARSERS_SYMBOLS_DEBUG_SECTIONS_H
#define PARSERS_SYMBOLS_DEBUG_SECTIONS_H

#include "parsers/symbols/elf_file.h"

#include <elfutils/libdw.h>

/* These ready the sections for names and lines, or those for unwinding, and hide the others, so a
 * file serves only one of them. NULL when it has none. What was unpacked is freed with the file. */
Dwarf *debug_sections_open(ElfFile *file);
Dwarf *debug_sections_open_frames(ElfFile *file);

#endif
