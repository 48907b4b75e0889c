/* A program or library that a profile names, as it was when the profile was made: found on this
 * machine together with its debug file, and never mistaken for another build. */
#ifndef PARSERS_SYMBOLS_BINARY_H
#define PARSERS_SYMBOLS_BINARY_H

#include "base/dict.h"
#include "parsers/symbols/debug_info.h"
#include "parsers/symbols/elf_file.h"
#include "parsers/symbols/symbol_table.h"

#define BINARY_VDSO "[vdso]"

/* What a profile says of a binary. All but the path may be unknown, and are then zero. */
typedef struct {
    const char *path;
    Text build_id; /* Raw bytes. If it is known, it decides. */
    uint64_t inode, inode_generation;
    /* When the profile was being written. A file that was modified later is another. If the path
     * got a new file meanwhile, a build id that was read from it at the end is the new one's. */
    FileTimes recorded;
    bool is_from_elsewhere;
} BinaryClues;

typedef enum { BINARY_FOUND, BINARY_MISSING, BINARY_DIFFERS } BinaryState;

typedef struct {
    BinaryState state;
    ElfFile file, debug_file;
    bool is_stripped; /* It names only the functions that it exports. */

    /* The rest is private. */
    ARRAY(GElf_Phdr) segments;
    ElfFile packed_symbols; /* Those that are not exported, which Fedora and its kin leave in. */
    SymbolTable symbols, stubs;
    Dict stub_names;
    AddressRanges unnamed_functions;
    DebugInfo *debug_info;
    bool has_sought_unnamed, has_sought_debug_info;
} Binary;

/* A binary that is not found answers every question with nothing. */
Binary *binary_open(const BinaryClues *clues);
/* The same without its symbols. */
Binary *binary_find(const BinaryClues *clues);
void binary_close(Binary *binary);

/* The address, as the binary's symbols and objdump have it, of code at an offset in the file. */
bool binary_address(const Binary *binary, uint64_t offset, uint64_t *address);

typedef struct {
    uint64_t start, end;
    const Text *symbol; /* Mangled; NULL when only the bounds are known. */
} BinaryFunction;

/* The function that holds an address. */
bool binary_function(Binary *binary, uint64_t address, BinaryFunction *function);
/* Starts fetching what that will look at, for code at an offset in the file. */
void binary_expect(const Binary *binary, uint64_t offset);
/* NULL when the binary has none. */
DebugInfo *binary_debug_info(Binary *binary);

static inline ElfFile *binary_debug_file(Binary *binary)
{
    return binary->debug_file.elf ? &binary->debug_file : &binary->file;
}

#endif
