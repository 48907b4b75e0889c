#include "parsers/formats/pprof/pprof_locations.h"

#include "model/name.h"
#include "model/query/pattern.h"
#include "parsers/formats/pprof/go_text.h"
#include "parsers/symbols/binary_set.h"

/* What only the locations tell of a function. */
typedef struct {
    /* Older Go leaves out where a function starts, so the first line that ran stands in. */
    uint32_t lowest_line;
    /* These are 0, or from the last location that has this function alone and no address. That one
     * describes the function wherever it ran, as in flametop's exports. */
    uint64_t module_mapping;
    uint32_t line, column;
} FunctionFacts;

typedef struct {
    uint32_t function; /* Its row, or NONE. */
    uint32_t number, column;
} Line;

typedef struct {
    Import *import;
    const PprofFile *file;
    FunctionFacts *facts;   /* For each of the file's functions. */
    ARRAY(Location) frames; /* Of all the locations, each leaf first. */
    IdArray frame_ends;     /* Where each location ends in `frames`. */
    BinarySet binaries;
} Reader;

/* pprof gives all the unnamed addresses of one binary a single row. */
static FunctionId unnamed_function(Import *import, Text binary)
{
    const Text label = binary.length ? text_base_name(binary) : text_of("unknown");
    char *name = string_format(text_starts(label, "[") ? "%.*s" : "[%.*s]", TEXT_ARGS(label));
    const FunctionId function = import_symbol(import, text_of(name), binary, (Text){0}, 0);
    free(name);
    return function;
}

/* What scripting languages call a function without a name: `(anonymous)`, `<lambda>`. */
static bool is_placeholder(Text name)
{
    return text_is(name, "(anonymous)") ||
           (text_starts(name, "<") && text_ends(name, ">") && !text_is(name, "<module>"));
}

static FunctionId read_function(Reader *reader, uint32_t row, Text binary)
{
    const PprofFile *file = reader->file;
    Import *import = reader->import;
    if (row == NONE)
        return unnamed_function(import, binary);
    const Text message = file->functions.messages.at[row];
    const PprofIntegers fields = pprof_integers(file, message);
    const Text path = pprof_string(file, fields.at[PPROF_FUNCTION_FILE], message);
    Text name = pprof_string(file, fields.at[PPROF_FUNCTION_NAME], message);
    if (!name.length)
        name = pprof_string(file, fields.at[PPROF_FUNCTION_SYSTEM_NAME], message);
    if (!name.length && !path.length)
        return unnamed_function(import, binary);

    const FunctionFacts facts = reader->facts[row];
    Text module = go_package(name, path);
    if (!module.length && facts.module_mapping)
        module = pprof_string_field(file, pprof_message(&file->mappings, facts.module_mapping),
                                    PPROF_MAPPING_FILE);
    else if (!module.length)
        module = binary;
    Function function = {.name = import_string(import, name)};
    function.module = import_string(import, module);
    function.file = import_string(import, path);
    function.line = (uint32_t)fields.at[PPROF_FUNCTION_START_LINE];
    function.is_placed = function.line != 0;
    function.column = function.is_placed && facts.line == function.line ? facts.column : 0;
    function.anonymous = function.is_placed && is_placeholder(name);
    if (!function.line)
        function.line = facts.lowest_line;
    return import_function(import, function);
}

/* 0, which means unknown, for one that is negative or too large. */
static uint32_t position_of(uint64_t number)
{
    return number < NONE ? (uint32_t)number : 0;
}

static bool take_line(const PprofFile *file, Text *location, Line *line)
{
    for (ProtobufField field; pprof_take_field(file, location, &field);) {
        if (field.number != PPROF_LOCATION_LINE)
            continue;
        const PprofIntegers fields = pprof_integers(file, field.bytes);
        const uint64_t id = fields.at[PPROF_LINE_FUNCTION];
        *line = (Line){.function = id ? pprof_find(file, &file->functions, id, field.bytes) : NONE,
                       .number = position_of(fields.at[PPROF_LINE_NUMBER]),
                       .column = position_of(fields.at[PPROF_LINE_COLUMN])};
        return true;
    }
    return false;
}

static void gather_facts(Reader *reader, Text location)
{
    const PprofIntegers fields = pprof_integers(reader->file, location);
    FunctionFacts *facts = NULL;
    size_t line_count = 0;
    Line line;
    for (; take_line(reader->file, &location, &line); line_count++) {
        facts = line.function != NONE ? &reader->facts[line.function] : NULL;
        if (facts && line.number && (!facts->lowest_line || line.number < facts->lowest_line))
            facts->lowest_line = line.number;
    }
    if (!facts || line_count > 1 || fields.at[PPROF_LOCATION_ADDRESS])
        return;
    facts->module_mapping = fields.at[PPROF_LOCATION_MAPPING];
    facts->line = line.number;
    facts->column = line.column;
}

/* Undoes the loader's shift. A program with fixed addresses lies in the first 4 GiB and the kernel
 * in the upper half, and neither is shifted. For the rest, the offset in the file stands in, which
 * is the address of code as the GNU linkers and Go's lay it out. */
static uint64_t unshifted_address(uint64_t address, const PprofIntegers *mapping)
{
    const uint64_t shift = mapping->at[PPROF_MAPPING_START] - mapping->at[PPROF_MAPPING_OFFSET];
    return shift > UINT32_MAX && shift <= INT64_MAX && address > shift ? address - shift : address;
}

/* For a location that has only an address. It adds nothing unless the binary is here. */
static void symbolise(Reader *reader, uint64_t address, const PprofIntegers *mapping, Text message)
{
    const MappedFile file = {
        .path = pprof_string(reader->file, mapping->at[PPROF_MAPPING_FILE], message),
        .build_id = pprof_string(reader->file, mapping->at[PPROF_MAPPING_BUILD_ID], message),
        .start = mapping->at[PPROF_MAPPING_START],
        .end = mapping->at[PPROF_MAPPING_LIMIT],
        .offset = mapping->at[PPROF_MAPPING_OFFSET],
    };
    LocationId id = binary_set_locate(&reader->binaries, reader->import, &file, address);
    for (; id != NO_LOCATION; id = ARRAY_LAST(&reader->frames).inlined_into)
        ARRAY_PUSH(&reader->frames, known_location(reader->import, id));
}

static void read_frames(Reader *reader, Text message)
{
    const PprofFile *file = reader->file;
    const PprofIntegers fields = pprof_integers(file, message);
    /* pprof tolerates a mapping that is not there. */
    const Text mapping_message = pprof_message(&file->mappings, fields.at[PPROF_LOCATION_MAPPING]);
    const PprofIntegers mapping = pprof_integers(file, mapping_message);
    const Text binary = pprof_string(file, mapping.at[PPROF_MAPPING_FILE], mapping_message);

    Location frame = {.binary = import_string(reader->import, binary),
                      .address = unshifted_address(fields.at[PPROF_LOCATION_ADDRESS], &mapping)};
    const size_t start = reader->frames.count;
    for (Line line; take_line(file, &message, &line);) {
        frame.function = read_function(reader, line.function, binary);
        frame.line = line.number;
        ARRAY_PUSH(&reader->frames, frame);
    }
    if (reader->frames.count == start && !mapping.at[PPROF_MAPPING_HAS_FUNCTIONS])
        symbolise(reader, fields.at[PPROF_LOCATION_ADDRESS], &mapping, mapping_message);
    if (reader->frames.count == start) {
        frame.function = unnamed_function(reader->import, binary);
        ARRAY_PUSH(&reader->frames, frame);
    }
    ARRAY_PUSH(&reader->frame_ends, (uint32_t)reader->frames.count);
}

/* Sets the flag of each frame whose whole name matches the expression in one of the file's fields.
 */
static void flag_frames(const Reader *reader, uint32_t field, bool *flags, bool value)
{
    Import *import = reader->import;
    const Text source = pprof_string(reader->file, reader->file->integers.at[field], (Text){0});
    if (!source.length)
        return;
    char *anchored = string_format("^(%.*s)$", TEXT_ARGS(source));
    Error error = {0};
    Pattern *pattern = pattern_new(anchored, PATTERN_STRICT, &error);
    Symbols *names = symbols_new();
    FunctionId *name_of = ids_new(reader->frames.count);
    for (size_t i = 0; i < reader->frames.count; i++) {
        const StringId name = import_known_function(import, reader->frames.at[i].function).name;
        name_of[i] = symbols_named(names, name_without_parameters(import_text(import, name)));
    }
    bool *matched = pattern ? pattern_match_functions(pattern, names, &error) : NULL;
    for (size_t i = 0; matched && i < reader->frames.count; i++) {
        if (matched[name_of[i]])
            flags[i] = value;
    }
    if (!matched)
        import_warn(import, "ignored its list of frames to drop: %s", error.message);
    free(matched);
    free(name_of);
    symbols_free(names);
    pattern_free(pattern);
    error_clear(&error);
    free(anchored);
}

static PprofLocation link_frames(const Reader *reader, size_t row, const bool *is_dropped)
{
    PprofLocation location = {NO_LOCATION, NO_LOCATION};
    const size_t start = row ? reader->frame_ends.at[row - 1] : 0;
    for (size_t i = reader->frame_ends.at[row]; i-- > start;) {
        const bool is_kept = location.kept == location.whole && !is_dropped[i];
        Location frame = reader->frames.at[i];
        frame.inlined_into = location.whole;
        location.whole = import_location(reader->import, frame);
        if (is_kept)
            location.kept = location.whole;
    }
    return location;
}

PprofLocation *pprof_read_locations(const PprofFile *file, Import *import)
{
    Reader reader = {.import = import, .file = file};
    const PprofList *messages = &file->locations.messages;
    reader.facts = NEW(FunctionFacts, file->functions.messages.count);
    ARRAY_EACH (message, messages)
        gather_facts(&reader, *message);
    for (size_t row = 0; row < messages->count && input_poll_at(file->input, row); row++)
        read_frames(&reader, messages->at[row]);
    if (file->cut_short)
        read_frames(&reader, (Text){0});

    bool *is_dropped = NEW(bool, reader.frames.count);
    flag_frames(&reader, PPROF_DROP_FRAMES, is_dropped, true);
    flag_frames(&reader, PPROF_KEEP_FRAMES, is_dropped, false);
    PprofLocation *locations = NEW(PprofLocation, messages->count + 1);
    for (size_t row = 0; row < reader.frame_ends.count; row++)
        locations[row] = link_frames(&reader, row, is_dropped);
    free(is_dropped);
    binary_set_warn(&reader.binaries, import);
    binary_set_free(&reader.binaries);
    free(reader.facts);
    ARRAY_FREE(&reader.frames);
    ARRAY_FREE(&reader.frame_ends);
    return locations;
}
