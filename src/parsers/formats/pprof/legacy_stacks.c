#include "parsers/formats/pprof/legacy_stacks.h"

#include "model/name.h"
#include "parsers/symbols/native.h"

#include <limits.h>

/* What an address turned out to be. */
typedef struct {
    LocationId location;
    bool is_allocator;
} Named;

void legacy_stacks_push(LegacyStacks *stacks, uint64_t address)
{
    uint32_t *number = intmap_slot(&stacks->addresses, address);
    if (*number == NONE)
        *number = (uint32_t)stacks->addresses.entries.count - 1;
    import_push_frame(stacks->import, &stacks->current, *number);
}

uint32_t legacy_stacks_end(LegacyStacks *stacks)
{
    const uint32_t stack = id_lists_intern(&stacks->stacks, ids_slice(&stacks->current));
    stacks->current.count = 0;
    return stack;
}

static Text kept_text(LegacyStacks *stacks, Text text)
{
    return dict_keep(&stacks->paths, text);
}

/* A path may start with a variable that a line such as `build=/opt/app` has set. */
static Text expand_path(LegacyStacks *stacks, Text path)
{
    Text rest = path;
    const uint32_t variable =
        text_skip(&rest, "$") ? dict_find(&stacks->variables, text_take_until(&rest, '/')) : NONE;
    if (variable == NONE)
        return kept_text(stacks, path);
    const Text value = dict_text(&stacks->paths, stacks->variable_values.at[variable]);
    char *joined =
        string_format("%.*s%s%.*s", TEXT_ARGS(value), rest.length ? "/" : "", TEXT_ARGS(rest));
    path = kept_text(stacks, text_of(joined));
    free(joined);
    return path;
}

static void read_variable(LegacyStacks *stacks, Text line)
{
    const uint32_t variable =
        dict_intern(&stacks->variables, text_trim(text_take_until(&line, '=')));
    ARRAY_EXTEND(&stacks->variable_values, (size_t)variable + 1, 0);
    stacks->variable_values.at[variable] = dict_intern(&stacks->paths, text_trim(line));
}

/* A line of /proc/PID/maps, or the brief `START-END: PATH (@OFFSET) BUILD_ID`. */
void legacy_stacks_read_mapping(LegacyStacks *stacks, Text line)
{
    /* A path is copied for each use, so one that no file can have would only fill memory. */
    if (line.length > PATH_MAX)
        return;
    MappedFile file = {0};
    Text rest = line;
    if (!number_take_hex(&rest, &file.start) || !text_skip(&rest, "-") ||
        !number_take_hex(&rest, &file.end)) {
        if (text_find_char(line, '='))
            read_variable(stacks, line);
        return;
    }
    if (text_ends(rest, " [stack]"))
        stacks->stack_top = file.end;
    if (text_skip(&rest, ":")) {
        file.path = text_take_word(&rest);
        rest = text_trim(rest);
        if (text_skip(&rest, "(@") && number_take_hex(&rest, &file.offset))
            text_skip(&rest, ")");
        file.build_id = kept_text(stacks, text_trim(rest));
    } else {
        if (!text_find_char(text_take_word(&rest), 'x') || !number_take_hex(&rest, &file.offset))
            return;
        text_take_word(&rest); /* The device. */
        number_take_unsigned(&rest, &file.inode);
        file.path = text_trim(rest);
        text_skip_suffix(&file.path, " (deleted)");
    }
    file.path = expand_path(stacks, file.path);
    ARRAY_PUSH(&stacks->files, file);
}

void legacy_stacks_read_symbol(LegacyStacks *stacks, Text line)
{
    uint64_t address;
    if (text_starts(line, "0x") && number_take_hex(&line, &address))
        *intmap_slot(&stacks->listed_names, address) = dict_intern(&stacks->paths, text_trim(line));
}

/* Dashes join the names of inlined functions, outermost first. */
static LocationId listed_location(Import *import, Text names)
{
    LocationId location = NO_LOCATION;
    do {
        const char *dashes = text_find(names, "--");
        const Text name = dashes ? text_between(names.at, dashes) : names;
        names = text_after(names, name.length + strlen("--"));
        Text plain = name;
        text_skip_suffix(&plain, "[inline]");
        if (text_find(plain, "<0000")) /* An address, which tells namesakes apart. */
            plain = text_between(plain.at, text_find(plain, "<0000"));
        location = import_location(
            import, (Location){.function = import_name(import, plain), .inlined_into = location});
    } while (names.length);
    return location;
}

static int compare_files(const void *left, const void *right, void *context)
{
    (void)context;
    return ORDER(((const MappedFile *)left)->start, ((const MappedFile *)right)->start);
}

/* One without a path when nothing was mapped there. */
static MappedFile file_at(const LegacyStacks *stacks, uint64_t address)
{
    size_t low = 0;
    for (size_t high = stacks->files.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (stacks->files.at[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address < stacks->files.at[low - 1].end ? stacks->files.at[low - 1]
                                                          : (MappedFile){0};
}

/* The name of the function that a location was compiled into. */
static Text outer_name(const Import *import, LocationId id)
{
    return import_text(import,
                       import_known_function(import, import_outer_function(import, id)).name);
}

/* The allocator is a library of its own, or else is known by the functions that enter it. */
static bool is_allocator(Text name, Text path)
{
    static const char *const prefixes[] = {"_rjem_", "je_", "tc_", "__libc_"};
    static const char *const entries[] = {
        "malloc",         "calloc",         "realloc",      "memalign",      "posix_memalign",
        "aligned_alloc",  "valloc",         "pvalloc",      "mallocx",       "rallocx",
        "malloc_default", "prof_backtrace", "operator new", "operator new[]"};
    const Text library = text_base_name(path);
    if (text_starts(library, "libjemalloc") || text_starts(library, "libtcmalloc") ||
        text_starts(name, "tc_new"))
        return true;
    name = name_without_parameters(name);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        text_skip(&name, prefixes[i]);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (text_is(name, entries[i]))
            return true;
    }
    return false;
}

static Named name_address(const LegacyStacks *stacks, BinarySet *binaries, uint64_t address)
{
    Import *import = stacks->import;
    const MappedFile file = file_at(stacks, address);
    /* jeprof lists a leaf by its return address, and a caller by the byte before that. */
    uint32_t listed = intmap_get(&stacks->listed_names, address);
    if (listed == NONE)
        listed = intmap_get(&stacks->listed_names, address + 1);
    LocationId location = listed != NONE
                              ? listed_location(import, dict_text(&stacks->paths, listed))
                              : binary_set_locate(binaries, import, &file, address);
    if (location == NO_LOCATION) {
        const NativeFrame frame = {.symbol = text_of("[unknown]"), .dso = file.path};
        location = import_location(import, (Location){.function = native_function(import, &frame)});
    }
    return (Named){location, is_allocator(outer_name(import, location), file.path)};
}

/* Old versions of gperftools leave the signal's return address second in each stack. A real caller
 * can be as constant, so one that has another name stays. NONE when there is no such address. */
static uint32_t find_signal_handler(const LegacyStacks *stacks, const Named *named)
{
    enum { STACKS_PER_EXCEPTION = 32 };
    uint32_t leader = NONE;
    size_t lead = 0, matches = 0;
    ARRAY_EACH (cost, &stacks->costs) { /* Boyer and Moore's majority vote. */
        const IdSlice stack = id_lists_get(&stacks->stacks, cost->stack);
        const uint32_t second = stack.count > 1 ? stack.at[1] : NONE;
        leader = lead ? leader : second;
        lead = second == leader ? lead + 1 : lead - 1;
    }
    ARRAY_EACH (cost, &stacks->costs) {
        const IdSlice stack = id_lists_get(&stacks->stacks, cost->stack);
        matches += stack.count > 1 && stack.at[1] == leader;
    }
    if (leader == NONE ||
        matches < stacks->costs.count - stacks->costs.count / STACKS_PER_EXCEPTION)
        return NONE;
    const Text name = outer_name(stacks->import, named[leader].location);
    return text_starts(name, "[") || text_starts(name, "__restore") ? leader : NONE;
}

static void add_costs(LegacyStacks *stacks, const Named *named)
{
    Import *import = stacks->import;
    const uint32_t handler =
        stacks->drop == LEGACY_DROP_SIGNAL_HANDLER ? find_signal_handler(stacks, named) : NONE;
    IdArray *locations = &stacks->current;
    for (size_t i = 0; i < stacks->costs.count && input_poll_at(import->input, i); i++) {
        const LegacyCost *cost = &stacks->costs.at[i];
        const IdSlice stack = id_lists_get(&stacks->stacks, cost->stack);
        locations->count = 0;
        for (size_t depth = 0; depth < stack.count; depth++) {
            const Named frame = named[stack.at[depth]];
            if (stacks->drop == LEGACY_DROP_ALLOCATOR && frame.is_allocator &&
                depth + 1 < stack.count)
                locations->count = 0;
            else if (depth != 1 || stack.at[depth] != handler)
                ARRAY_PUSH(locations, frame.location);
        }
        import->labels = cost->labels;
        const TraceId trace = import_trace(import, ids_slice(locations));
        for (size_t column = 0; column < stacks->metric_count; column++) {
            if (cost->values[column] != 0)
                import_add_traced(import, trace, stacks->metrics[column], cost->values[column]);
        }
    }
}

void legacy_stacks_finish(LegacyStacks *stacks)
{
    Import *import = stacks->import;
    if (stacks->files.count)
        import_command(import, stacks->files.at[0].path);
    ARRAY_SORT(&stacks->files, compare_files, NULL);
    BinarySet binaries = {0};
    const size_t count = stacks->addresses.entries.count;
    Named *named = NEW(Named, count);
    for (size_t i = 0; i < count && input_poll_at(import->input, i); i++)
        named[i] = name_address(stacks, &binaries, stacks->addresses.entries.at[i].key);
    if (!input_failed(import->input))
        add_costs(stacks, named);
    binary_set_warn(&binaries, import);

    free(named);
    binary_set_free(&binaries);
    ARRAY_FREE(&stacks->costs);
    intmap_free(&stacks->addresses);
    ARRAY_FREE(&stacks->current);
    id_lists_free(&stacks->stacks);
    ARRAY_FREE(&stacks->files);
    dict_free(&stacks->paths);
    dict_free(&stacks->variables);
    ARRAY_FREE(&stacks->variable_values);
    intmap_free(&stacks->listed_names);
}
