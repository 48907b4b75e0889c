#include "parsers/symbols/kernel_symbols.h"

#include "base/number.h"
#include "parsers/symbols/elf_file.h"

#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The list has no sizes, and nothing follows its last symbol. */
enum { LONGEST_FUNCTION = 1 << 20 };

/* /sys/kernel/notes is a bare list of ELF notes. */
static bool runs_build(Text build_id)
{
    Buffer notes = {0};
    regular_file_read("/sys/kernel/notes", 0, &notes);
    bool matches = false;
    Elf32_Nhdr note;
    for (Text rest = buffer_text(&notes); !matches && rest.length >= sizeof note;) {
        memcpy(&note, rest.at, sizeof note);
        const Text owner = text_first(text_after(rest, sizeof note), note.n_namesz);
        rest = text_after(rest, sizeof note + ((size_t)note.n_namesz + 3) / 4 * 4);
        matches = note.n_type == NT_GNU_BUILD_ID && text_starts(owner, "GNU") &&
                  build_ids_match(text_first(rest, note.n_descsz), build_id);
        rest = text_after(rest, ((size_t)note.n_descsz + 3) / 4 * 4);
    }
    ARRAY_FREE(&notes);
    return matches;
}

static bool may_be_running(const KernelClues *clues)
{
    if (clues->build_id.length)
        return runs_build(clues->build_id);
    struct utsname system;
    return !clues->release.length ||
           (uname(&system) == 0 && text_is(clues->release, system.release));
}

/* A line is "ADDRESS TYPE NAME", with a tab and "[MODULE]" after it for a module's symbol. The name
 * is left empty unless it is of code. */
static Symbol parse_line(Text line)
{
    Symbol symbol = {0};
    line = text_take_until(&line, '\n');
    if (!number_take_hex(&line, &symbol.start) || line.length < sizeof " T ")
        return symbol;
    const char type = line.at[1];
    line = text_after(line, strlen(" T "));
    symbol.limit = symbol.start + LONGEST_FUNCTION;
    symbol.binding = type == 'T' ? BINDING_GLOBAL : type == 't' ? BINDING_LOCAL : BINDING_WEAK;
    if ((symbol.binding != BINDING_WEAK || type == 'W' || type == 'w'))
        symbol.name = text_take_until(&line, '\t');
    return symbol;
}

/* From the start of the line that holds `place` to the end of the lines. */
static Text from_line_of(Text lines, const char *place)
{
    const char *newline = text_find_last_char(text_between(lines.at, place), '\n');
    return newline ? text_between(newline + 1, text_end(lines)) : lines;
}

/* Those who may not see the addresses get zeros. */
static void take_list(KernelSymbols *symbols, Text list, const KernelClues *clues)
{
    char *ending = string_format(" %.*s\n", TEXT_ARGS(clues->anchor));
    const char *anchor = text_find(list, ending);
    free(ending);
    const uint64_t address = anchor ? parse_line(from_line_of(list, anchor)).start : 0;
    symbols->state = address ? KERNEL_FOUND : KERNEL_HIDDEN;
    symbols->shift = address - clues->anchor_address;
    symbols->size = list.length;
}

static void read_cached(KernelSymbols *symbols, const KernelClues *clues)
{
    char *path = build_id_cache_path(clues->build_id, "/kallsyms");
    struct stat status;
    const int fd = regular_file_open(path, &status);
    free(path);
    if (fd < 0)
        return;
    const size_t size = (size_t)status.st_size;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes != MAP_FAILED) {
        take_list(symbols, (Text){bytes, size}, clues);
        munmap(bytes, size);
    }
    symbols->is_cached = symbols->state == KERNEL_FOUND;
    symbols->fd = fd;
    if (!symbols->is_cached)
        close(fd);
}

static void read_running(KernelSymbols *symbols, const KernelClues *clues, bool may_have_moved)
{
    symbols->state = KERNEL_DIFFERS;
    if (may_be_running(clues) && regular_file_read("/proc/kallsyms", 0, &symbols->copy))
        take_list(symbols, buffer_text(&symbols->copy), clues);
    if (symbols->state == KERNEL_FOUND && symbols->shift && !may_have_moved)
        symbols->state = KERNEL_DIFFERS;
}

void kernel_symbols_read(KernelSymbols *symbols, const KernelClues *clues)
{
    symbols->state = KERNEL_HIDDEN;
    if (clues->anchor_address && clues->build_id.length)
        read_cached(symbols, clues);
    /* Without a build id, only the same place shows that it is the same kernel. */
    if (clues->anchor_address && symbols->state != KERNEL_FOUND)
        read_running(symbols, clues, clues->build_id.length > 0);
}

void kernel_symbols_read_modules(KernelSymbols *symbols, const KernelClues *clues)
{
    symbols->state = KERNEL_HIDDEN;
    if (clues->anchor_address)
        read_running(symbols, clues, false);
    Text rest = buffer_text(&symbols->copy);
    for (Text line; text_take_line(&rest, &line);) {
        const Symbol symbol = text_ends(line, "]") ? parse_line(line) : (Symbol){0};
        if (symbol.name.length)
            symbol_table_add(&symbols->modules, &symbol);
    }
    symbol_table_finish(&symbols->modules);
}

void kernel_symbols_free(KernelSymbols *symbols)
{
    symbol_table_free(&symbols->found);
    symbol_table_free(&symbols->modules);
    ARRAY_FREE(&symbols->copy);
    dict_free(&symbols->names);
    ARRAY_FREE(&symbols->strides);
    if (symbols->is_cached)
        close(symbols->fd);
}

/* The list is searched in strides, since a mapping of it would soon be in memory as a whole. A name
 * has at most 512 bytes, so a window holds a stride's lines and the first of the next stride. */
enum { STRIDE = 1024 };
typedef char Window[3 * STRIDE];

/* From the first line that starts within a stride. The last may be cut. */
static Text read_lines(const KernelSymbols *symbols, size_t stride, char *into, size_t room)
{
    Text lines = text_after(buffer_text(&symbols->copy), stride * STRIDE);
    if (symbols->is_cached) {
        const ssize_t length = pread(symbols->fd, into, room, (off_t)(stride * STRIDE));
        lines = (Text){into, (size_t)MAX(length, 0)};
    }
    if (stride)
        text_take_until(&lines, '\n');
    return lines;
}

/* The address on the first line, or UINT64_MAX unless that is one of the kernel's own. */
static uint64_t first_address(Text lines)
{
    const Text line = text_take_until(&lines, '\n');
    return line.length && !text_ends(line, "]") ? parse_line(line).start : UINT64_MAX;
}

static Text lines_near(KernelSymbols *symbols, uint64_t address, Window window)
{
    ARRAY_EXTEND(&symbols->strides, symbols->size / STRIDE + 1, 0);
    size_t low = 0;
    for (size_t count = symbols->strides.count; count > 1; count -= count / 2) {
        const size_t middle = low + count / 2;
        uint64_t *first = &symbols->strides.at[middle];
        if (!*first)
            *first = first_address(read_lines(symbols, middle, window, sizeof(Window) - STRIDE));
        low = *first <= address ? middle : low;
    }
    return read_lines(symbols, low, window, sizeof(Window));
}

/* Of several names for one address, perf shows the last. */
static Symbol search_lines(Text lines, uint64_t address)
{
    Text last = {0};
    while (lines.length && first_address(lines) <= address)
        last = text_take_until(&lines, '\n');
    Symbol symbol = parse_line(last);
    const uint64_t next = parse_line(lines).start;
    symbol.limit = next > address ? MIN(symbol.limit, next) : symbol.limit;
    return address < symbol.limit ? symbol : (Symbol){0};
}

/* A function is asked for at each of its addresses, and searching the text is slow. */
static Text find_own(KernelSymbols *symbols, uint64_t address)
{
    AddressRanges *ranges = &symbols->found.ranges;
    const size_t place = ranges_up_to(ranges, address);
    if (place && range_holds(&ranges->at[place - 1], address))
        return symbols->found.names.at[ranges->at[place - 1].id];
    Window window;
    Symbol symbol = search_lines(lines_near(symbols, address, window), address);
    if (symbol.name.length) {
        symbol.name = dict_keep(&symbols->names, symbol.name);
        symbol_table_add(&symbols->found, &symbol);
        const AddressRange added = ARRAY_LAST(ranges);
        memmove(&ranges->at[place + 1], &ranges->at[place],
                (ranges->count - 1 - place) * sizeof added);
        ranges->at[place] = added;
    }
    return symbol.name;
}

Text kernel_symbols_find(KernelSymbols *symbols, uint64_t address, Text module)
{
    if (symbols->state != KERNEL_FOUND)
        return (Text){0};
    if (!module.length)
        return find_own(symbols, address + symbols->shift);
    const AddressRange *range = ranges_find(&symbols->modules.ranges, address);
    if (!range)
        return (Text){0};
    const Text name = symbols->modules.names.at[range->id];
    Text rest = text_between(text_end(name), text_end(buffer_text(&symbols->copy)));
    text_skip(&rest, "\t[");
    return text_equals(text_take_until(&rest, ']'), module) ? name : (Text){0};
}
