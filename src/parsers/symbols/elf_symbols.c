#include "parsers/symbols/elf_symbols.h"

#include "base/intmap.h"
#include "parsers/symbols/elf_file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* A table of symbols, with what it takes to name them. */
typedef struct {
    Elf *elf;
    Elf_Data *data;
    size_t strings; /* The index of a section. */
} SymbolSection;

static SymbolSection symbol_section(Elf *elf, Elf_Scn *section)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return (SymbolSection){0};
    return (SymbolSection){elf, elf_getdata(section, NULL), header.sh_link};
}

static Text symbol_name(const SymbolSection *section, const GElf_Sym *symbol)
{
    const char *name = elf_strptr(section->elf, section->strings, symbol->st_name);
    return text_of(name ? name : "");
}

static Binding binding_of(const GElf_Sym *symbol)
{
    const int binding = GELF_ST_BIND(symbol->st_info);
    return binding == STB_WEAK    ? BINDING_WEAK
           : binding == STB_LOCAL ? BINDING_LOCAL
                                  : BINDING_GLOBAL;
}

static void add_symbol(SymbolTable *table, const SymbolSection *section, const GElf_Sym *symbol,
                       uint64_t address_mask)
{
    const int type = GELF_ST_TYPE(symbol->st_info);
    GElf_Shdr home;
    if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
        !gelf_getshdr(elf_getscn(section->elf, symbol->st_shndx), &home) ||
        !(home.sh_flags & SHF_EXECINSTR))
        return;
    const Text name = symbol_name(section, symbol);
    /* Assemblers and compiler plug-ins leave marks in the code, such as `$x` and `.annobin_f`. */
    const bool is_mark = type == STT_NOTYPE && (text_starts(name, "$") || text_starts(name, "."));
    if (name.length && !is_mark)
        symbol_table_add(table, &(Symbol){name, symbol->st_value & address_mask, symbol->st_size,
                                          home.sh_addr + home.sh_size, binding_of(symbol)});
}

static int machine_of(Elf *elf)
{
    GElf_Ehdr header;
    return gelf_getehdr(elf, &header) ? header.e_machine : EM_NONE;
}

bool elf_add_symbols(SymbolTable *table, Elf *elf, GElf_Word section_type)
{
    /* On ARM, the lowest bit of a function's address says that its code is Thumb. */
    const uint64_t address_mask = machine_of(elf) == EM_ARM ? UINT64_MAX - 1 : UINT64_MAX;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != section_type)
            continue;
        const SymbolSection symbols = symbol_section(elf, section);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(symbols.data, i, &symbol); i++)
            add_symbol(table, &symbols, &symbol, address_mask);
        return true;
    }
    return false;
}

/* A stub jumps through a slot of the global offset table, which a relocation fills. */
typedef struct {
    SymbolTable stubs;
    const SymbolTable *functions;
    Elf *elf;
    Dict *names;
    ARRAY(Text) targets;
    IntMap target_of_slot;
} Plt;

static bool read_relocation(Elf_Data *data, int index, GElf_Rela *relocation)
{
    if (!data || data->d_type != ELF_T_REL)
        return gelf_getrela(data, index, relocation);
    GElf_Rel plain;
    if (!gelf_getrel(data, index, &plain))
        return false;
    *relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

/* A relocation without a symbol gives the address of a function that picks the target. */
static Text relocation_target(const Plt *plt, const SymbolSection *symbols,
                              const GElf_Rela *relocation)
{
    GElf_Sym symbol;
    const int index = (int)GELF_R_SYM(relocation->r_info);
    if (index)
        return gelf_getsym(symbols->data, index, &symbol) ? symbol_name(symbols, &symbol)
                                                          : (Text){0};
    const AddressRange *picker =
        ranges_find(&plt->functions->ranges, (uint64_t)relocation->r_addend);
    return picker ? plt->functions->names.at[picker->id] : (Text){0};
}

static void read_targets(Plt *plt, const char *section_name, bool only_named)
{
    GElf_Shdr header;
    Elf_Scn *section = elf_section_named(plt->elf, section_name, &header);
    if (!section)
        return;
    const SymbolSection symbols = symbol_section(plt->elf, elf_getscn(plt->elf, header.sh_link));
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Rela relocation;
    for (int i = 0; read_relocation(data, i, &relocation); i++) {
        if (only_named && !GELF_R_SYM(relocation.r_info))
            continue;
        *intmap_slot(&plt->target_of_slot, relocation.r_offset) = (uint32_t)plt->targets.count;
        ARRAY_PUSH(&plt->targets, relocation_target(plt, &symbols, &relocation));
    }
}

static void add_stub(Plt *plt, size_t target, uint64_t start, uint64_t size)
{
    if (target >= plt->targets.count || !plt->targets.at[target].length)
        return;
    char *name = string_format("%.*s@plt", TEXT_ARGS(plt->targets.at[target]));
    const Text kept = dict_keep(plt->names, text_of(name));
    symbol_table_add(&plt->stubs, &(Symbol){kept, start, size, 0, BINDING_GLOBAL});
    free(name);
}

/* Linkers order the stubs in several ways, so each is asked for its slot: `jmp *SLOT(%rip)`. */
static void add_x86_64_stubs(Plt *plt, const char *section_name)
{
    enum { USUAL_SIZE = 16, SHORT_SIZE = 8, JUMP_SIZE = 6 };
    GElf_Shdr header;
    const Elf_Data *data = elf_getdata(elf_section_named(plt->elf, section_name, &header), NULL);
    if (!data || !data->d_buf)
        return;
    const size_t size = header.sh_entsize == SHORT_SIZE ? SHORT_SIZE : USUAL_SIZE;
    const char *code = data->d_buf;
    for (size_t stub = 0; stub + size <= data->d_size; stub += size) {
        const char *jump = text_find((Text){code + stub, size - sizeof(int32_t)}, "\xff\x25");
        if (!jump)
            continue;
        int32_t distance;
        memcpy(&distance, jump + JUMP_SIZE - sizeof distance, sizeof distance);
        const uint64_t slot = header.sh_addr + (uint64_t)(jump + JUMP_SIZE - code + distance);
        add_stub(plt, intmap_get(&plt->target_of_slot, slot), header.sh_addr + stub, size);
    }
}

/* Elsewhere the stubs follow a header, in the order of their relocations. */
static void add_ordered_stubs(Plt *plt, int machine)
{
    static const struct {
        int machine;
        uint64_t header_size, stub_size;
    } layouts[] = {{EM_AARCH64, 32, 16}, {EM_RISCV, 32, 16}, {EM_386, 16, 16}, {EM_ARM, 20, 12}};
    GElf_Shdr header;
    if (!elf_section_named(plt->elf, ".plt", &header))
        return;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const uint64_t first = layouts[i].header_size, size = layouts[i].stub_size;
        if (layouts[i].machine != machine || header.sh_size < first ||
            (header.sh_size - first) / size < plt->targets.count)
            continue;
        for (size_t stub = 0; stub < plt->targets.count; stub++)
            add_stub(plt, stub, header.sh_addr + first + stub * size, size);
    }
}

SymbolTable elf_plt_stubs(Elf *elf, const SymbolTable *functions, Dict *names)
{
    Plt plt = {.functions = functions, .elf = elf, .names = names};
    read_targets(&plt, ".rela.plt", false);
    read_targets(&plt, ".rel.plt", false);
    if (machine_of(elf) == EM_X86_64) {
        read_targets(&plt, ".rela.dyn", true);
        add_x86_64_stubs(&plt, ".plt");
        add_x86_64_stubs(&plt, ".plt.sec");
        add_x86_64_stubs(&plt, ".plt.got");
    } else {
        add_ordered_stubs(&plt, machine_of(elf));
    }
    symbol_table_finish(&plt.stubs);
    ARRAY_FREE(&plt.targets);
    intmap_free(&plt.target_of_slot);
    return plt.stubs;
}

/* libdw splits .eh_frame into entries, but leaves their addresses encoded. Compilers use one
 * encoding, a 32-bit distance, and state it in the last byte of a common entry's augmentation. */
static bool has_usual_encoding(const Dwarf_CIE *common)
{
    return strchr(common->augmentation, 'R') && common->augmentation_data_size &&
           common->augmentation_data[common->augmentation_data_size - 1] ==
               (DW_EH_PE_pcrel | DW_EH_PE_sdata4);
}

AddressRanges elf_unwound_functions(Elf *elf)
{
    AddressRanges functions = {0};
    GElf_Shdr header;
    Elf_Data *data = elf_rawdata(elf_section_named(elf, ".eh_frame", &header), NULL);
    const unsigned char *identity = (const unsigned char *)elf_getident(elf, NULL);
    IntMap usual = {0};
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off at = 0, next;
         data && dwarf_next_cfi(identity, data, true, at, &next, &entry) == 0; at = next) {
        int32_t distance_and_size[2];
        if (dwarf_cfi_cie_p(&entry)) {
            if (has_usual_encoding(&entry.cie))
                *intmap_slot(&usual, at) = 0;
        } else if (intmap_find(&usual, entry.fde.CIE_pointer) &&
                   entry.fde.end - entry.fde.start >= (ptrdiff_t)sizeof distance_and_size) {
            memcpy(distance_and_size, entry.fde.start, sizeof distance_and_size);
            const ptrdiff_t place = entry.fde.start - (const uint8_t *)data->d_buf;
            const uint64_t start = header.sh_addr + (uint64_t)(place + distance_and_size[0]);
            ARRAY_PUSH(&functions, (AddressRange){start, start + (uint32_t)distance_and_size[1],
                                                  (uint32_t)functions.count, 0});
        }
    }
    intmap_free(&usual);
    ranges_sort(&functions);
    ranges_index(&functions);
    return functions;
}
