/* Readies a file's DWARF sections for libdw, which would unpack them all, and slowly. */
#ifndef PARSERS_SYMBOLS_DEBUG_SECTIONS_H
#define PARSERS_SYMBOLS_DEBUG_SECTIONS_H

#include "parsers/symbols/elf_file.h"

#include <elfutils/libdw.h>

/* NULL when the file has no DWARF. What was unpacked is freed with the file. */
Dwarf *debug_sections_open(ElfFile *file);

#endif
