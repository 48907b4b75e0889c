#include "parsers/symbols/kernel_symbols.h"

#include "base/number.h"
#include "parsers/symbols/elf_file.h"

#include <sys/utsname.h>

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

/* A line is "ADDRESS TYPE NAME", with a tab and "[MODULE]" after it for a module's symbol. Those
 * who may not see the addresses get zeros. */
static void read_list(KernelSymbols *symbols, const char *path, const KernelClues *clues)
{
    /* The list has no sizes, and nothing follows the last symbol. */
    enum { LONGEST_FUNCTION = 1 << 20 };
    bool has_anchor = false;
    kernel_symbols_free(symbols);
    regular_file_read(path, 0, &symbols->text);
    Text rest = buffer_text(&symbols->text);
    for (Text line; text_take_line(&rest, &line);) {
        uint64_t address;
        if (!number_take_hex(&line, &address) || !address || line.length < sizeof " T ")
            continue;
        const char type = line.at[1];
        line = text_after(line, strlen(" T "));
        const Text name = text_take_until(&line, '\t');
        if (text_equals(name, clues->anchor)) {
            symbols->shift = address - clues->anchor_address;
            has_anchor = true;
        }
        const Binding binding = type == 'T'   ? BINDING_GLOBAL
                                : type == 't' ? BINDING_LOCAL
                                              : BINDING_WEAK;
        if ((binding != BINDING_WEAK || type == 'W' || type == 'w') && !text_starts(name, "$"))
            symbol_table_add(&symbols->table,
                             &(Symbol){name, address, 0, address + LONGEST_FUNCTION, binding});
    }
    symbol_table_finish(&symbols->table);
    symbols->state = has_anchor ? KERNEL_FOUND : KERNEL_HIDDEN;
}

static void read_running(KernelSymbols *symbols, const KernelClues *clues, bool may_have_moved)
{
    symbols->state = clues->anchor_address ? KERNEL_DIFFERS : KERNEL_HIDDEN;
    if (clues->anchor_address && may_be_running(clues))
        read_list(symbols, "/proc/kallsyms", clues);
    if (symbols->state == KERNEL_FOUND && symbols->shift && !may_have_moved)
        symbols->state = KERNEL_DIFFERS;
}

void kernel_symbols_read(KernelSymbols *symbols, const KernelClues *clues)
{
    char *path = build_id_cache_path(clues->build_id, "/kallsyms");
    symbols->state = KERNEL_HIDDEN;
    if (clues->build_id.length && clues->anchor_address)
        read_list(symbols, path, clues);
    free(path);
    /* Without a build id, only the same place shows that it is the same kernel. */
    if (symbols->state != KERNEL_FOUND)
        read_running(symbols, clues, clues->build_id.length > 0);
}

void kernel_symbols_read_modules(KernelSymbols *symbols, const KernelClues *clues)
{
    read_running(symbols, clues, false);
}

void kernel_symbols_free(KernelSymbols *symbols)
{
    symbol_table_free(&symbols->table);
    ARRAY_FREE(&symbols->text);
}

const AddressRange *kernel_symbols_find(const KernelSymbols *symbols, uint64_t address, Text module)
{
    const AddressRange *range = symbols->state == KERNEL_FOUND
                                    ? ranges_find(&symbols->table.ranges, address + symbols->shift)
                                    : NULL;
    if (!range)
        return NULL;
    Text rest = text_between(text_end(symbols->table.names.at[range->id]),
                             text_end(buffer_text(&symbols->text)));
    const Text owner = text_skip(&rest, "\t[") ? text_take_until(&rest, ']') : (Text){0};
    return text_equals(owner, module) ? range : NULL;
}
