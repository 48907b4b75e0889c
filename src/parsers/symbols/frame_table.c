#include "parsers/symbols/frame_table.h"

#include "parsers/symbols/debug_sections.h"

struct FrameTable {
    Binary *binary;
    Dwarf_CFI *eh_frame;
    Dwarf *debug_frame;
    bool has_sought_debug_frame;
};

FrameTable *frame_table_open(const BinaryClues *clues)
{
    FrameTable *table = NEW(FrameTable, 1);
    table->binary = binary_find(clues);
    table->eh_frame = dwarf_getcfi_elf(table->binary->file.elf);
    return table;
}

Dwarf_Frame *frame_table_find(FrameTable *table, uint64_t offset)
{
    uint64_t address;
    Dwarf_Frame *frame;
    if (!binary_address(table->binary, offset, &address))
        return NULL;
    if (dwarf_cfi_addrframe(table->eh_frame, address, &frame) == 0)
        return frame;
    /* Go has only .debug_frame, as does C that is built without unwind tables. */
    if (!table->has_sought_debug_frame)
        table->debug_frame = debug_sections_open_frames(binary_debug_file(table->binary));
    table->has_sought_debug_frame = true;
    return dwarf_cfi_addrframe(dwarf_getcfi(table->debug_frame), address, &frame) == 0 ? frame
                                                                                       : NULL;
}

void frame_table_close(FrameTable *table)
{
    if (!table)
        return;
    dwarf_end(table->debug_frame);
    dwarf_cfi_end(table->eh_frame);
    binary_close(table->binary);
    free(table);
}
