#include "parsers/symbols/binary.h"

#include "parsers/symbols/elf_symbols.h"

#include <elfutils/libdwelf.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <zlib.h>

/* Opens the path, which it frees, unless a file has been found already. */
static void try_build(ElfFile *file, char *path, Text build_id)
{
    if (!file->elf)
        *file = elf_file_open_build(path, build_id);
    free(path);
}

/* What the file at the path is, whatever it holds. */
typedef struct {
    bool is_recorded_inode;
    double modified;
} Identity;

/* A linker replaces its output, and the new file may well get the old one's inode number. What
 * tells them apart then is the generation, on the file systems that keep one. */
static Identity identify(const BinaryClues *clues)
{
    struct stat status;
    const int fd = regular_file_open(clues->path, &status);
    if (fd < 0)
        return (Identity){0};
    long generation = 0;
    const bool is_newer = clues->inode_generation &&
                          ioctl(fd, FS_IOC_GETVERSION, &generation) == 0 &&
                          (uint32_t)generation != (uint32_t)clues->inode_generation;
    /* An overlay file system puts the layer's number in the upper bits. */
    const Identity identity = {!is_newer && (uint32_t)status.st_ino == (uint32_t)clues->inode,
                               file_times(fd).modified};
    close(fd);
    return identity;
}

static bool is_recorded_file(const BinaryClues *clues, Identity identity)
{
    if (clues->recorded.modified > 0 && identity.modified > clues->recorded.modified)
        return false;
    return clues->inode ? identity.is_recorded_inode : !clues->is_from_elsewhere;
}

static bool was_replaced_while_recording(const BinaryClues *clues, Identity identity)
{
    return clues->inode && !identity.is_recorded_inode && clues->recorded.created > 0 &&
           identity.modified > clues->recorded.created &&
           identity.modified < clues->recorded.modified;
}

static void find_file(Binary *binary, const BinaryClues *clues)
{
    ElfFile *file = &binary->file;
    const Identity identity = identify(clues);
    const Text id = was_replaced_while_recording(clues, identity) ? (Text){0} : clues->build_id;
    const bool is_vdso = strcmp(clues->path, BINARY_VDSO) == 0;
    *file = is_vdso ? elf_file_own_vdso() : elf_file_open(clues->path);
    binary->state = file->elf ? BINARY_DIFFERS : BINARY_MISSING;
    if (id.length ? !build_ids_match(elf_build_id(file->elf), id)
        : is_vdso ? clues->is_from_elsewhere
                  : !is_recorded_file(clues, identity))
        elf_file_close(file);
    try_build(file, build_id_cache_path(id, is_vdso ? "/vdso" : "/elf"), id);
    try_build(file, build_id_cache_path(id, ""), id); /* Before perf 4.8. */
    try_build(file, build_id_path(DEBUG_DIRECTORY, id, ""), id);
    if (file->elf)
        binary->state = BINARY_FOUND;
}

static bool has_checksum(Elf *elf, GElf_Word checksum)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

/* .gnu_debuglink names a file, which gdb looks for in these places. */
static void follow_debug_link(Binary *binary, const char *recorded_path)
{
    static const char *const places[][2] = {{"", ""}, {"", ".debug/"}, {DEBUG_DIRECTORY, ""}};
    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(binary->file.elf, &checksum);
    const Text id = elf_build_id(binary->file.elf);
    const Text directory = text_between(recorded_path, text_base_name(text_of(recorded_path)).at);
    ElfFile *file = &binary->debug_file;
    for (size_t i = 0; name && !file->elf && i < COUNT_OF(places); i++) {
        char *path =
            string_format("%s%.*s%s%s", places[i][0], TEXT_ARGS(directory), places[i][1], name);
        if (strcmp(path, recorded_path) != 0)
            *file = id.length ? elf_file_open_build(path, id) : elf_file_open(path);
        if (file->elf && !id.length && !has_checksum(file->elf, checksum))
            elf_file_close(file);
        free(path);
    }
}

static void find_debug_file(Binary *binary, const char *recorded_path)
{
    if (debug_info_is_in(binary->file.elf))
        return;
    const Text id = elf_build_id(binary->file.elf);
    try_build(&binary->debug_file, build_id_path(DEBUG_DIRECTORY, id, ".debug"), id);
    follow_debug_link(binary, recorded_path);
    try_build(&binary->debug_file, build_id_cache_path(id, "/debug"), id);
    /* perf may have kept a copy from before the binary was stripped. */
    try_build(&binary->debug_file, build_id_cache_path(id, "/elf"), id);
}

static void read_segments(Binary *binary)
{
    Elf *elf = binary->file.elf;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            ARRAY_PUSH(&binary->segments, segment);
    }
    /* The files of `perf inject --jit` may have sections alone. */
    GElf_Shdr text;
    if (!binary->segments.count && elf_section_named(elf, ".text", &text))
        ARRAY_PUSH(&binary->segments, (GElf_Phdr){.p_offset = text.sh_offset,
                                                  .p_vaddr = text.sh_addr,
                                                  .p_filesz = text.sh_size});
}

static void read_symbols(Binary *binary)
{
    SymbolTable *table = &binary->symbols;
    binary->is_stripped = !elf_add_symbols(table, binary->file.elf, SHT_SYMTAB) &&
                          !elf_add_symbols(table, binary->debug_file.elf, SHT_SYMTAB);
    if (binary->is_stripped) {
        binary->packed_symbols = elf_file_open_embedded(binary->file.elf, ".gnu_debugdata");
        binary->is_stripped = !elf_add_symbols(table, binary->packed_symbols.elf, SHT_SYMTAB);
        elf_add_symbols(table, binary->file.elf, SHT_DYNSYM);
    }
    symbol_table_finish(table);
    binary->stubs = elf_plt_stubs(binary->file.elf, table, &binary->stub_names);
}

Binary *binary_find(const BinaryClues *clues)
{
    Binary *binary = NEW(Binary, 1);
    find_file(binary, clues);
    if (binary->state == BINARY_FOUND) {
        find_debug_file(binary, clues->path);
        read_segments(binary);
    }
    return binary;
}

Binary *binary_open(const BinaryClues *clues)
{
    Binary *binary = binary_find(clues);
    if (binary->state == BINARY_FOUND) {
        read_symbols(binary);
        elf_file_drop_pages(&binary->file);
    }
    return binary;
}

void binary_close(Binary *binary)
{
    if (!binary)
        return;
    debug_info_close(binary->debug_info);
    elf_file_close(&binary->file);
    elf_file_close(&binary->debug_file);
    elf_file_close(&binary->packed_symbols);
    ARRAY_FREE(&binary->segments);
    symbol_table_free(&binary->symbols);
    symbol_table_free(&binary->stubs);
    dict_free(&binary->stub_names);
    ranges_free(&binary->unnamed_functions);
    free(binary);
}

bool binary_address(const Binary *binary, uint64_t offset, uint64_t *address)
{
    ARRAY_EACH (segment, &binary->segments) {
        if (offset - segment->p_offset < segment->p_filesz) {
            *address = offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

static bool find_symbol(const SymbolTable *table, uint64_t address, BinaryFunction *function)
{
    const AddressRange *range = ranges_find(&table->ranges, address);
    if (range)
        *function = (BinaryFunction){range->start, range->end, &table->names.at[range->id]};
    return range != NULL;
}

bool binary_function(Binary *binary, uint64_t address, BinaryFunction *function)
{
    if (find_symbol(&binary->stubs, address, function) ||
        find_symbol(&binary->symbols, address, function))
        return true;
    if (!binary->has_sought_unnamed) {
        binary->has_sought_unnamed = true;
        binary->unnamed_functions = elf_unwound_functions(binary->file.elf);
        elf_file_drop_pages(&binary->file);
    }
    const AddressRange *range = ranges_find(&binary->unnamed_functions, address);
    if (!range)
        return false;
    /* The rules for the return from a signal handler start a byte early, where a call would be. */
    if (address != range->start || !range_holds(range, address + 1) ||
        !find_symbol(&binary->symbols, address + 1, function))
        *function = (BinaryFunction){range->start, range->end, NULL};
    return true;
}

void binary_expect(const Binary *binary, uint64_t offset)
{
    uint64_t address;
    if (binary_address(binary, offset, &address)) {
        ranges_expect(&binary->symbols.ranges, address);
        ranges_expect(&binary->unnamed_functions, address);
    }
}

DebugInfo *binary_debug_info(Binary *binary)
{
    if (!binary->has_sought_debug_info)
        binary->debug_info = debug_info_open(binary_debug_file(binary));
    binary->has_sought_debug_info = true;
    return binary->debug_info;
}
