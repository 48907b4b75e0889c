/* The names in a Linux kernel and its modules, from kallsyms. */
#ifndef PARSERS_SYMBOLS_KERNEL_SYMBOLS_H
#define PARSERS_SYMBOLS_KERNEL_SYMBOLS_H

#include "base/dict.h"
#include "parsers/symbols/symbol_table.h"

/* What a profile says of its kernel. Whatever is unknown is zero. */
typedef struct {
    Text build_id;
    Text release;
    /* Each boot puts the kernel elsewhere, so the profile states the address of one symbol. */
    Text anchor;
    uint64_t anchor_address;
} KernelClues;

typedef enum { KERNEL_FOUND, KERNEL_DIFFERS, KERNEL_HIDDEN } KernelState;

/* Starts zeroed. */
typedef struct {
    KernelState state;
    uint64_t shift; /* Turns the profile's addresses into those of the list. */
    /* The list is in the cache's file, or else copied. The kernel's own lines come first and are
     * sorted, so only those that are asked for need a table. */
    bool is_cached;
    int fd;
    Buffer copy;
    size_t size;
    /* The first address in each stride of the list's bytes, or 0 until it is read. */
    ARRAY(uint64_t) strides;
    SymbolTable found;
    Dict names;          /* Of those that were found. */
    SymbolTable modules; /* Of the lines that follow. */
} KernelSymbols;

/* From the copy in perf's build-id cache, which is quicker to read, or else the running kernel. */
void kernel_symbols_read(KernelSymbols *symbols, const KernelClues *clues);
/* From the running kernel alone, as modules come and go, and only if it has not moved since. */
void kernel_symbols_read_modules(KernelSymbols *symbols, const KernelClues *clues);
void kernel_symbols_free(KernelSymbols *symbols);

/* The name at one of the profile's addresses, or an empty text. `module` is empty for the kernel
 * itself. */
Text kernel_symbols_find(KernelSymbols *symbols, uint64_t address, Text module);

#endif
