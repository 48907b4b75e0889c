/* A binary's call frame information, which says how to unwind from each of its addresses. It opens
 * the files for itself, so that another thread can name addresses meanwhile. */
#ifndef PARSERS_SYMBOLS_FRAME_TABLE_H
#define PARSERS_SYMBOLS_FRAME_TABLE_H

#include "parsers/symbols/binary.h"

typedef struct FrameTable FrameTable;

FrameTable *frame_table_open(const BinaryClues *clues);
/* For code at an offset in the file. The caller frees the result, which is NULL when unknown. */
Dwarf_Frame *frame_table_find(FrameTable *table, uint64_t offset);
void frame_table_close(FrameTable *table);

#endif
