#include "parsers/symbols/elf_file.h"

#include "parsers/input/bounds.h"
#include "parsers/input/decode.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

int regular_file_open(const char *path, struct stat *status)
{
    /* Merely opening a device can act on it. The second look is for a file that was swapped. */
    if (stat(path, status) != 0 || !S_ISREG(status->st_mode))
        return -1;
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0 || (fstat(fd, status) == 0 && S_ISREG(status->st_mode)))
        return fd;
    close(fd);
    return -1;
}

bool regular_file_read(const char *path, uint64_t offset, Buffer *into)
{
    enum { BLOCK_SIZE = 64 << 10 };
    struct stat status;
    const int fd = regular_file_open(path, &status);
    if (fd < 0)
        return false;
    const size_t before = into->count;
    /* Files in /proc have no size, so it is only a hint. */
    const size_t expected =
        MIN((uint64_t)status.st_size - MIN(offset, (uint64_t)status.st_size), WHOLE_FILE_LIMIT);
    for (ssize_t length = 1; length > 0 && into->count < WHOLE_FILE_LIMIT;) {
        ARRAY_RESERVE(into, MAX(into->count, before + expected) + BLOCK_SIZE);
        length = pread(fd, into->at + into->count, into->capacity - into->count,
                       (off_t)(offset + into->count - before));
        into->count += (size_t)MAX(length, 0);
    }
    close(fd);
    buffer_string(into);
    return true;
}

static double nanoseconds_of(struct statx_timestamp time)
{
    return (double)time.tv_sec * 1e9 + time.tv_nsec;
}

FileTimes file_times(int fd)
{
    struct statx status;
    if (statx(fd, "", AT_EMPTY_PATH, STATX_TYPE | STATX_MTIME | STATX_BTIME, &status) != 0 ||
        !S_ISREG(status.stx_mode))
        return (FileTimes){0};
    return (FileTimes){status.stx_mask & STATX_BTIME ? nanoseconds_of(status.stx_btime) : 0,
                       nanoseconds_of(status.stx_mtime)};
}

static ElfFile checked(Elf *elf, const char *path)
{
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header) && header.e_type != ET_CORE)
        return (ElfFile){.elf = elf, .path = string_copy(path)};
    elf_end(elf);
    return (ElfFile){0};
}

ElfFile elf_file_open(const char *path)
{
    struct stat status;
    const int fd = regular_file_open(path, &status);
    if (fd < 0)
        return (ElfFile){0};
    elf_version(EV_CURRENT);
    Elf *elf = status.st_size ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
    /* A recording of a whole system names more binaries than a process may keep open. Without its
     * descriptor, libelf can use a file only if it has mapped it. */
    elf_cntl(elf, ELF_C_FDDONE);
    close(fd);
    return checked(elf, path);
}

ElfFile elf_file_open_build(const char *path, Text build_id)
{
    ElfFile file = build_id.length ? elf_file_open(path) : (ElfFile){0};
    if (file.elf && !build_ids_match(elf_build_id(file.elf), build_id))
        elf_file_close(&file);
    return file;
}

ElfFile elf_file_own_vdso(void)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number. */
    ElfW(Ehdr) *header = (ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return (ElfFile){0};
    elf_version(EV_CURRENT);
    /* The section headers come last. */
    const size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    return checked(elf_memory((char *)header, size), "");
}

ElfFile elf_file_open_embedded(Elf *elf, const char *section)
{
    GElf_Shdr header;
    const Elf_Data *data = elf_rawdata(elf_section_named(elf, section, &header), NULL);
    if (!data)
        return (ElfFile){0};
    Error ignored = {0};
    Origin origin = {.name = section, .fd = -1, .error = &ignored};
    Input *input = decode_compression(input_from_text(&origin, (Text){data->d_buf, data->d_size}));
    const Text unpacked = input_take_rest(input);
    char *bytes = text_copy(unpacked);
    ElfFile file = checked(elf_memory(bytes, unpacked.length), "");
    ARRAY_PUSH(&file.unpacked, bytes);
    input_free(input);
    error_clear(&ignored);
    return file;
}

void elf_file_close(ElfFile *file)
{
    elf_end(file->elf);
    free(file->path);
    ARRAY_EACH (section, &file->unpacked)
        free(*section);
    ARRAY_FREE(&file->unpacked);
    *file = (ElfFile){0};
}

void elf_file_drop_pages(const ElfFile *file)
{
    size_t size;
    char *bytes = file->elf && *file->path ? elf_rawfile(file->elf, &size) : NULL;
    if (bytes)
        madvise(bytes, size, MADV_DONTNEED);
}

Text elf_build_id(Elf *elf)
{
    const void *bytes = NULL;
    const ssize_t length = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
    return (Text){bytes, (size_t)MAX(length, 0)};
}

static Text without_padding(Text build_id)
{
    while (build_id.length && !build_id.at[build_id.length - 1])
        build_id.length--;
    return build_id;
}

bool build_ids_match(Text a, Text b)
{
    enum { LONGEST_IN_PERF = 20 };
    return a.length && b.length &&
           text_equals(without_padding(text_first(a, LONGEST_IN_PERF)),
                       without_padding(text_first(b, LONGEST_IN_PERF)));
}

char *build_id_path(const char *directory, Text build_id, const char *suffix)
{
    Buffer path = {0};
    buffer_format(&path, "%s/.build-id/", directory);
    for (size_t i = 0; i < build_id.length; i++)
        buffer_format(&path, "%02x%s", (unsigned char)build_id.at[i], i ? "" : "/");
    buffer_append(&path, text_of(suffix));
    buffer_string(&path);
    return path.at;
}

char *build_id_cache_path(Text build_id, const char *file)
{
    const char *home = getenv("HOME");
    const char *chosen = getenv("PERF_BUILDID_DIR");
    char *directory = chosen ? string_copy(chosen) : string_format("%s/.debug", home ? home : "");
    char *path = build_id_path(directory, build_id, file);
    free(directory);
    return path;
}

Text elf_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
    size_t names;
    const char *name = elf_getshdrstrndx(elf, &names) == 0 && gelf_getshdr(section, header) &&
                               header->sh_type != SHT_NOBITS
                           ? elf_strptr(elf, names, header->sh_name)
                           : NULL;
    return text_of(name ? name : "");
}

Elf_Scn *elf_section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
    Elf_Scn *section = elf_nextscn(elf, NULL);
    while (section && !text_is(elf_section_name(elf, section, header), name))
        section = elf_nextscn(elf, section);
    return section;
}
