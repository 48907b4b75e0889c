#include "parsers/symbols/debug_info.h"

#include "base/intmap.h"
#include "parsers/symbols/debug_owners.h"
#include "parsers/symbols/debug_sections.h"
#include "parsers/symbols/ranges.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

/* Bounds the recursion over a damaged file's entries. */
enum { NESTING_LIMIT = 512 };

/* A function's own code, or a call that was inlined into it. They are stored in preorder. */
typedef struct {
    SourceFrame call; /* The function, and the line that calls it. */
    uint32_t first_range, range_count;
    uint32_t end; /* The index after the last scope within this one. */
} Scope;

typedef struct {
    Dwarf_Die entry;
    uint32_t scope; /* NONE until it is indexed. */
} Subprogram;

typedef enum { NOT_SEARCHED, SEARCHED_NAMESPACES, SEARCHED_ALL } Search;

typedef struct {
    Dwarf_Die entry;
    Search search;
    AddressRanges subprograms;
} CompileUnit;

struct DebugInfo {
    const ElfFile *file;
    size_t units_touched;
    Dwarf *dwarf, *shared;
    ElfFile shared_file;
    ARRAY(CompileUnit) units;
    AddressRanges unit_ranges;
    ARRAY(Subprogram) subprograms;
    ARRAY(Scope) scopes;
    AddressRanges scope_ranges;
    DebugOwners owners;
};

bool debug_info_is_in(Elf *elf)
{
    GElf_Shdr header;
    return elf_section_named(elf, ".debug_info", &header) ||
           elf_section_named(elf, ".zdebug_info", &header);
}

/* A linker moves the code that it discards to address 0 or 1. */
static void add_range(AddressRanges *ranges, uint64_t start, uint64_t end, size_t id)
{
    if (start > 1 && start < end)
        ARRAY_PUSH(ranges, (AddressRange){start, end, (uint32_t)id, 0});
}

/* Returns how many it added. */
static uint32_t add_ranges(AddressRanges *ranges, Dwarf_Die *entry, size_t id)
{
    const size_t before = ranges->count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
        add_range(ranges, start, end, id);
    return (uint32_t)(ranges->count - before);
}

/* dwz moves what several files have in common to a further one. Left to itself, libdw would open
 * whatever the link names, so a file whose link leads nowhere is not used. */
static bool open_shared_file(DebugInfo *info, const char *own_path)
{
    const char *name;
    const void *bytes;
    const ssize_t length = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &name, &bytes);
    if (length <= 0)
        return true;
    const Text id = {bytes, (size_t)length};
    char *real_path = realpath(own_path, NULL);
    const int directory = real_path && *name != '/' ? (int)(basename(real_path) - real_path) : 0;
    char *paths[] = {string_format("%.*s%s", directory, real_path ? real_path : "", name),
                     build_id_path(DEBUG_DIRECTORY, id, ".debug")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (!info->shared_file.elf)
            info->shared_file = elf_file_open_build(paths[i], id);
        free(paths[i]);
    }
    free(real_path);
    info->shared = debug_sections_open(&info->shared_file);
    if (info->shared)
        dwarf_setalt(info->dwarf, info->shared);
    return info->shared != NULL;
}

/* The kernel maps far more than the few bytes that are read of each unit. What was
 * compressed is read from a copy instead. */
static void note_touched_unit(DebugInfo *info)
{
    enum { UNITS_PER_DROP = 16 };
    if (!info->file->unpacked.count && ++info->units_touched % UNITS_PER_DROP == 0)
        elf_file_drop_pages(info->file);
}

/* Adds the units that .debug_aranges lists, and numbers them by their offsets in `listed`. */
static void add_listed_units(DebugInfo *info, IntMap *listed)
{
    Dwarf_Aranges *table;
    size_t count;
    if (dwarf_getaranges(info->dwarf, &table, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Addr start;
        Dwarf_Word length;
        Dwarf_Off offset;
        dwarf_getarangeinfo(dwarf_onearange(table, i), &start, &length, &offset);
        uint32_t *unit = intmap_slot(listed, offset);
        if (*unit == NONE) {
            *unit = (uint32_t)info->units.count;
            ARRAY_PUSH(&info->units, (CompileUnit){0});
        }
        add_range(&info->unit_ranges, start, start + length, *unit);
    }
}

/* Asking a unit for its addresses is slow, but clang and Go list none of theirs. */
static void find_units(DebugInfo *info)
{
    IntMap listed = {0};
    add_listed_units(info, &listed);
    Dwarf_Die entry;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;) {
        const uint32_t index = entry.addr ? intmap_get(&listed, dwarf_dieoffset(&entry)) : NONE;
        if (index != NONE && !info->units.at[index].entry.addr)
            info->units.at[index].entry = entry;
        else if (entry.addr && add_ranges(&info->unit_ranges, &entry, info->units.count))
            ARRAY_PUSH(&info->units, (CompileUnit){.entry = entry});
        note_touched_unit(info);
    }
    intmap_free(&listed);
    ranges_sort(&info->unit_ranges);
}

DebugInfo *debug_info_open(ElfFile *file)
{
    DebugInfo *info = NEW(DebugInfo, 1);
    info->file = file;
    info->dwarf = debug_sections_open(file);
    if (!info->dwarf || !open_shared_file(info, file->path)) {
        debug_info_close(info);
        return NULL;
    }
    find_units(info);
    return info;
}

void debug_info_close(DebugInfo *info)
{
    if (!info)
        return;
    dwarf_end(info->dwarf);
    dwarf_end(info->shared);
    elf_file_close(&info->shared_file);
    ARRAY_EACH (unit, &info->units)
        ranges_free(&unit->subprograms);
    ARRAY_FREE(&info->units);
    ranges_free(&info->unit_ranges);
    ARRAY_FREE(&info->subprograms);
    ARRAY_FREE(&info->scopes);
    ranges_free(&info->scope_ranges);
    debug_owners_free(&info->owners);
    free(info);
}

/* These two also look in the declaration that an entry refers to. */
static const char *string_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static SourceLine line_of(Dwarf_Die *entry, unsigned file_attribute, unsigned line_attribute)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line, index;
    if (dwarf_formudata(dwarf_attr_integrate(entry, line_attribute, &attribute), &line) != 0)
        line = 0;
    /* The file's number is one of the unit that holds the attribute. */
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(entry, file_attribute, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return (SourceLine){.line = (uint32_t)line};
    return (SourceLine){dwarf_filesrc(files, index, NULL, NULL), string_of(&unit, DW_AT_comp_dir),
                        (uint32_t)line};
}

static const char *mangled_name(Dwarf_Die *entry)
{
    const char *name = string_of(entry, DW_AT_linkage_name);
    return name ? name : string_of(entry, DW_AT_MIPS_linkage_name);
}

/* What has no name is called much as a demangler would call it. */
static const char *plain_name(Dwarf_Die *entry, Text member)
{
    const char *name = string_of(entry, DW_AT_name);
    if (name || !member.length)
        return name ? name : "";
    if (dwarf_tag(entry) == DW_TAG_namespace)
        return "(anonymous namespace)";
    return text_starts(member, "::operator()") || text_find(member, "<lambda>") ? "{lambda}"
                                                                                : "{unnamed type}";
}

Text debug_info_name(DebugInfo *info, Dwarf_Die function, Buffer *members)
{
    enum { MOST_OWNERS = 32 };
    members->count = 0;
    Dwarf_Die entry = function;
    for (int depth = 0;; depth++) {
        const char *mangled = dwarf_tag(&entry) == DW_TAG_subprogram ? mangled_name(&entry) : NULL;
        const char *name = mangled ? mangled : plain_name(&entry, buffer_text(members));
        /* A function that other files see under its plain name is `main` or `extern "C"`. */
        const bool is_whole = mangled || (dwarf_hasattr_integrate(&entry, DW_AT_external) &&
                                          !dwarf_hasattr_integrate(&entry, DW_AT_object_pointer));
        if (is_whole || depth == MOST_OWNERS || !debug_owners_find(&info->owners, &entry))
            return text_of(name);
        char *longer = string_format("::%s%.*s", name, TEXT_ARGS(buffer_text(members)));
        buffer_set(members, text_of(longer));
        free(longer);
    }
}

SourceLine debug_info_start(DebugInfo *info, Dwarf_Die function)
{
    const SourceLine start = line_of(&function, DW_AT_decl_file, DW_AT_decl_line);
    /* gcc gives a lambda's place only for its class. */
    if (!start.file && debug_owners_find(&info->owners, &function))
        return line_of(&function, DW_AT_decl_file, DW_AT_decl_line);
    return start;
}

/* NOLINTNEXTLINE(misc-no-recursion): NESTING_LIMIT bounds it. */
static void find_subprograms(DebugInfo *info, CompileUnit *unit, Dwarf_Die *parent, int depth)
{
    Dwarf_Die entry;
    for (int status = dwarf_child(parent, &entry); status == 0 && depth < NESTING_LIMIT;
         status = dwarf_siblingof(&entry, &entry)) {
        const int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_subprogram &&
            add_ranges(&unit->subprograms, &entry, info->subprograms.count))
            ARRAY_PUSH(&info->subprograms, (Subprogram){entry, NONE});
        if (tag == DW_TAG_namespace || tag == DW_TAG_module || unit->search == SEARCHED_ALL)
            find_subprograms(info, unit, &entry, depth + 1);
    }
}

/* With -gsplit-dwarf a unit's entries are in a .dwo file, which libdw opens without a look. */
static Dwarf_Die full_unit(Dwarf_Die skeleton)
{
    const char *name = string_of(&skeleton, DW_AT_dwo_name);
    name = name ? name : string_of(&skeleton, DW_AT_GNU_dwo_name);
    const char *directory = string_of(&skeleton, DW_AT_comp_dir);
    if (!name || !directory)
        return skeleton;
    char *path = *name == '/' ? string_copy(name) : string_format("%s/%s", directory, name);
    struct stat status;
    Dwarf_Die split = {0};
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        dwarf_cu_info(skeleton.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    free(path);
    return split.addr ? split : skeleton;
}

/* Most of a unit describes types, which seldom hold code. They are searched only as a last resort.
 */
static Subprogram *subprogram_at(DebugInfo *info, CompileUnit *unit, uint64_t address)
{
    const AddressRange *range;
    while (!(range = ranges_find(&unit->subprograms, address)) && unit->search != SEARCHED_ALL) {
        note_touched_unit(info);
        unit->search++;
        unit->subprograms.count = 0;
        Dwarf_Die root = full_unit(unit->entry);
        find_subprograms(info, unit, &root, 0);
        ranges_sort(&unit->subprograms);
    }
    return range ? &info->subprograms.at[range->id] : NULL;
}

static uint32_t add_scope(DebugInfo *info, Dwarf_Die *entry, int depth);

/* NOLINTNEXTLINE(misc-no-recursion): NESTING_LIMIT bounds it. */
static void add_inlined_calls(DebugInfo *info, Dwarf_Die *parent, int depth)
{
    Dwarf_Die entry;
    for (int status = dwarf_child(parent, &entry); status == 0 && depth < NESTING_LIMIT;
         status = dwarf_siblingof(&entry, &entry)) {
        const int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_inlined_subroutine)
            add_scope(info, &entry, depth + 1);
        else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
                 tag == DW_TAG_catch_block)
            add_inlined_calls(info, &entry, depth + 1);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): NESTING_LIMIT bounds it. */
static uint32_t add_scope(DebugInfo *info, Dwarf_Die *entry, int depth)
{
    const uint32_t index = (uint32_t)info->scopes.count;
    Scope scope = {.first_range = (uint32_t)info->scope_ranges.count};
    scope.range_count = add_ranges(&info->scope_ranges, entry, index);
    Dwarf_Attribute origin;
    if (!dwarf_formref_die(dwarf_attr(entry, DW_AT_abstract_origin, &origin), &scope.call.function))
        scope.call.function = *entry;
    if (depth)
        scope.call.line = line_of(entry, DW_AT_call_file, DW_AT_call_line);
    ARRAY_PUSH(&info->scopes, scope);
    add_inlined_calls(info, entry, depth);
    info->scopes.at[index].end = (uint32_t)info->scopes.count;
    return index;
}

static bool scope_holds(const DebugInfo *info, const Scope *scope, uint64_t address)
{
    for (uint32_t i = 0; i < scope->range_count; i++) {
        if (range_holds(&info->scope_ranges.at[scope->first_range + i], address))
            return true;
    }
    return false;
}

static void add_frames(DebugInfo *info, Subprogram *subprogram, uint64_t address,
                       SourceFrames *frames)
{
    if (subprogram->scope == NONE)
        subprogram->scope = add_scope(info, &subprogram->entry, 0);
    for (uint32_t i = subprogram->scope, end = i + 1; i < end;) {
        const Scope *scope = &info->scopes.at[i];
        if (!scope_holds(info, scope, address)) {
            i = scope->end;
            continue;
        }
        if (frames->count)
            ARRAY_LAST(frames).line = scope->call.line;
        ARRAY_PUSH(frames, (SourceFrame){.function = scope->call.function});
        end = scope->end;
        i++;
    }
}

void debug_info_frames(DebugInfo *info, uint64_t address, SourceFrames *frames)
{
    frames->count = 0;
    const AddressRange *range = info ? ranges_find(&info->unit_ranges, address) : NULL;
    CompileUnit *unit = range ? &info->units.at[range->id] : NULL;
    if (!unit || !unit->entry.addr)
        return;
    Subprogram *subprogram = subprogram_at(info, unit, address);
    if (subprogram)
        add_frames(info, subprogram, address, frames);
    if (!frames->count)
        ARRAY_PUSH(frames, (SourceFrame){0});
    Dwarf_Line *row = dwarf_getsrc_die(&unit->entry, address);
    int line;
    if (dwarf_lineno(row, &line) == 0)
        ARRAY_LAST(frames).line =
            (SourceLine){dwarf_linesrc(row, NULL, NULL), string_of(&unit->entry, DW_AT_comp_dir),
                         (uint32_t)line};
}
