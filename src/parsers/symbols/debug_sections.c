#include "parsers/symbols/debug_sections.h"

#include <libdeflate.h>
#include <zstd.h>

/* ELFCOMPRESS_ZSTD, which is newer than some systems' headers. */
enum { COMPRESSED_WITH_ZSTD = 2 };

/* These describe variables and macros, or index names, and can be half of the whole. */
static bool is_unused(Text name)
{
    return text_starts(name, ".debug_loc") || text_starts(name, ".debug_mac") ||
           text_starts(name, ".debug_pub") || text_is(name, ".debug_names");
}

static bool unpack(GElf_Word method, Text packed, char *into, size_t size)
{
    if (method == COMPRESSED_WITH_ZSTD)
        return ZSTD_decompress(into, size, packed.at, packed.length) == size;
    struct libdeflate_decompressor *inflater = memory_checked(libdeflate_alloc_decompressor());
    const bool is_whole = libdeflate_zlib_decompress(inflater, packed.at, packed.length, into, size,
                                                     NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return is_whole;
}

/* Puts the unpacked bytes in place of the section's own. */
static bool unpack_section(ElfFile *file, Elf_Scn *section)
{
    enum { HIGHEST_RATIO = 1032 }; /* That deflate can reach. */
    GElf_Chdr header;
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !gelf_getchdr(section, &header) || header.ch_size / HIGHEST_RATIO > data->d_size)
        return false;
    const Text packed = text_after((Text){data->d_buf, data->d_size},
                                   gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT));
    ARRAY_PUSH(&file->unpacked, NEW_UNSET(char, header.ch_size));
    data->d_buf = ARRAY_LAST(&file->unpacked);
    data->d_size = header.ch_size;
    data->d_type = ELF_T_BYTE;
    return unpack(header.ch_type, packed, data->d_buf, data->d_size);
}

Dwarf *debug_sections_open(ElfFile *file)
{
    if (!file->elf)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section)) != NULL;) {
        GElf_Shdr header;
        const Text name = elf_section_name(file->elf, section, &header);
        if (!text_starts(name, ".debug_"))
            continue;
        /* libdw passes over a section without contents. Only libelf's copy of the header changes.
         */
        if (is_unused(name) || (header.sh_flags & SHF_COMPRESSED && !unpack_section(file, section)))
            header.sh_type = SHT_NOBITS;
        header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
        gelf_update_shdr(section, &header);
    }
    elf_file_drop_pages(file);
    return dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}
