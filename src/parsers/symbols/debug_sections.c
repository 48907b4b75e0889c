#include "parsers/symbols/debug_sections.h"

#include "base/job.h"

#include <libdeflate.h>
#include <zstd.h>

/* ELFCOMPRESS_ZSTD, which is newer than some systems' headers. */
enum { COMPRESSED_WITH_ZSTD = 2 };

static bool is_for_unwinding(Text name)
{
    return text_is(name, ".debug_frame");
}

/* Sections that describe variables and macros, or index names, can be half of the whole. */
static bool is_for_naming(Text name)
{
    return !is_for_unwinding(name) && !text_starts(name, ".debug_loc") &&
           !text_starts(name, ".debug_mac") && !text_starts(name, ".debug_pub") &&
           !text_is(name, ".debug_names");
}

typedef struct {
    Elf_Scn *section;
    GElf_Word method;
    Text packed;
    Elf_Data *data; /* Has room for the unpacked bytes. */
    bool is_whole;
} Packed;

typedef ARRAY(Packed) PackedSections;

static void unpack(void *context)
{
    Packed *section = context;
    const Text packed = section->packed;
    Elf_Data *data = section->data;
    if (section->method == COMPRESSED_WITH_ZSTD) {
        section->is_whole =
            ZSTD_decompress(data->d_buf, data->d_size, packed.at, packed.length) == data->d_size;
        return;
    }
    struct libdeflate_decompressor *inflater = memory_checked(libdeflate_alloc_decompressor());
    section->is_whole = libdeflate_zlib_decompress(inflater, packed.at, packed.length, data->d_buf,
                                                   data->d_size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
}

/* .debug_info is about as large as the others together, so it gets the second core. */
static void unpack_all(const PackedSections *sections)
{
    enum { WORTH_A_THREAD = 1 << 20 };
    Packed *largest = NULL;
    ARRAY_EACH (section, sections) {
        if (section->data->d_size > (largest ? largest->data->d_size : WORTH_A_THREAD))
            largest = section;
    }
    Job job;
    if (largest)
        job_start(&job, unpack, largest);
    ARRAY_EACH (section, sections) {
        if (section != largest)
            unpack(section);
    }
    if (largest)
        job_join(&job);
}

/* libdw passes over a section without contents. Only libelf's copy of the header changes. */
static void mark_section(Elf_Scn *section, bool is_usable)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return;
    header.sh_type = is_usable ? header.sh_type : SHT_NOBITS;
    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    gelf_update_shdr(section, &header);
}

/* Puts room for the unpacked bytes in place of the section's own. */
static bool add_packed(PackedSections *sections, ElfFile *file, Elf_Scn *section)
{
    enum { HIGHEST_RATIO = 1032 }; /* That deflate can reach. */
    GElf_Chdr header;
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !gelf_getchdr(section, &header) || header.ch_size / HIGHEST_RATIO > data->d_size)
        return false;
    const Text packed = text_after((Text){data->d_buf, data->d_size},
                                   gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT));
    ARRAY_PUSH(sections, (Packed){section, header.ch_type, packed, data, false});
    ARRAY_PUSH(&file->unpacked, NEW_UNSET(char, header.ch_size));
    data->d_buf = ARRAY_LAST(&file->unpacked);
    data->d_size = header.ch_size;
    data->d_type = ELF_T_BYTE;
    return true;
}

static Dwarf *open_sections(ElfFile *file, bool (*is_wanted)(Text name))
{
    if (!file->elf)
        return NULL;
    PackedSections sections = {0};
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section)) != NULL;) {
        GElf_Shdr header;
        const Text name = elf_section_name(file->elf, section, &header);
        if (text_starts(name, ".debug_") &&
            (!is_wanted(name) ||
             (header.sh_flags & SHF_COMPRESSED && !add_packed(&sections, file, section))))
            mark_section(section, false);
    }
    unpack_all(&sections);
    ARRAY_EACH (packed, &sections)
        mark_section(packed->section, packed->is_whole);
    ARRAY_FREE(&sections);
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    elf_file_drop_pages(file);
    return dwarf;
}

Dwarf *debug_sections_open(ElfFile *file)
{
    return open_sections(file, is_for_naming);
}

Dwarf *debug_sections_open_frames(ElfFile *file)
{
    return open_sections(file, is_for_unwinding);
}
