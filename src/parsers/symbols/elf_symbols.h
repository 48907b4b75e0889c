/* Where an ELF file's functions are. */
#ifndef PARSERS_SYMBOLS_ELF_SYMBOLS_H
#define PARSERS_SYMBOLS_ELF_SYMBOLS_H

#include "base/dict.h"
#include "parsers/symbols/symbol_table.h"

#include <gelf.h>

/* Adds the functions of the SHT_SYMTAB or SHT_DYNSYM section. False when there is none. */
bool elf_add_symbols(SymbolTable *table, Elf *elf, GElf_Word section_type);
/* `NAME@plt` for each stub that calls into a library. The names are kept in `names`. */
SymbolTable elf_plt_stubs(Elf *elf, const SymbolTable *functions, Dict *names);
/* The sorted bounds of the functions that can be unwound, which stripping leaves in place. */
AddressRanges elf_unwound_functions(Elf *elf);

#endif
