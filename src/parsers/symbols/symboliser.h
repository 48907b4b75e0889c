/* Names the addresses of one binary, with their files, lines and inlined calls:
 *
 *     Binary *binary = binary_open(&(BinaryClues){.path = path});
 *     Symboliser *symboliser = symboliser_new(import, binary, path);
 *     LocationId location = symboliser_at_offset(symboliser, address - map.start + map.offset);
 *
 * For a caller's frame, ask for the return address less 1, which lies within the call. */
#ifndef PARSERS_SYMBOLS_SYMBOLISER_H
#define PARSERS_SYMBOLS_SYMBOLISER_H

#include "parsers/core/import.h"
#include "parsers/symbols/binary.h"

typedef struct Symboliser Symboliser;

/* It borrows the binary. If that was not found, every address is in "[unknown in NAME]", after the
 * path that the profile gives. */
Symboliser *symboliser_new(Import *import, Binary *binary, const char *path);
void symboliser_free(Symboliser *symboliser);

Binary *symboliser_binary(const Symboliser *symboliser);

/* These take an address as the binary's symbols have it, or an offset in its file. Each call adds a
 * new location, so callers remember the addresses that recur. A function of stripped code is named
 * after its start: "[app+0x1a40]". */
LocationId symboliser_at_address(Symboliser *symboliser, uint64_t address);
LocationId symboliser_at_offset(Symboliser *symboliser, uint64_t offset);

/* False when the latest location's function had no name. */
bool symboliser_found_name(const Symboliser *symboliser);

#endif
