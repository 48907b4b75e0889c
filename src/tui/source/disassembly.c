#include "tui/source/disassembly.h"

#include "parsers/symbols/binary.h"
#include "parsers/symbols/demangle.h"
#include "parsers/symbols/objdump.h"

#include <inttypes.h>
#include <stdio.h>

/* A function can have a cold part, or be inlined in many places. The heaviest are shown. */
enum { MOST_PIECES = 3 };

/* The code of one symbol. */
typedef struct {
    BinaryFunction symbol;
    size_t first, end; /* Among the instructions. */
} Piece;

typedef struct {
    const CallTree *tree;
    SourceFiles *files;
    const Directories *directories;
    Listing listing;
    StringId path;
    Binary *binary;
    ARRAY(Piece) pieces;
    Instructions instructions;
    Error error;
} Disassembly;

typedef struct {
    const RowCosts *costs;
    MetricId metric;
} ByCost;

static int compare_costs(const void *a, const void *b, void *context)
{
    const ByCost *by = context;
    const LocationId left = *(const LocationId *)a;
    const LocationId right = *(const LocationId *)b;
    const int order = ORDER(row_cost(by->costs, right, by->metric).total,
                            row_cost(by->costs, left, by->metric).total);
    return order ? order : ORDER(left, right);
}

/* The function's locations that have an address and a cost, heaviest first. */
static IdArray find_addresses(const CallTree *tree, FunctionId function, MetricId metric)
{
    const Locations *locations = &tree->profile->locations;
    uint32_t *rows = ids_new(locations->all.count);
    for (LocationId id = NO_LOCATION + 1; id < locations->all.count; id++) {
        const Location *location = &locations->all.at[id];
        if (location->function == function && location->address && location->binary)
            rows[id] = id;
    }
    RowCosts costs = {0};
    row_costs_add_traces(&costs, tree, &tree->shape.frames, rows);
    IdArray found = {0};
    for (LocationId id = NO_LOCATION + 1; id < locations->all.count; id++) {
        if (row_cost(&costs, id, metric).total > 0)
            ARRAY_PUSH(&found, id);
    }
    const ByCost by = {&costs, metric};
    ARRAY_SORT(&found, compare_costs, &by);
    row_costs_free(&costs);
    free(rows);
    return found;
}

/* The instruction that holds an address, or NONE. */
static uint32_t instruction_at(const Disassembly *code, const Location *location)
{
    ARRAY_EACH (piece, &code->pieces) {
        if (location->binary != code->path || location->address < piece->symbol.start ||
            location->address >= piece->symbol.end)
            continue;
        size_t low = piece->first;
        for (size_t high = piece->end; high - low > 1;) {
            const size_t middle = low + (high - low) / 2;
            *(code->instructions.at[middle].address <= location->address ? &low : &high) = middle;
        }
        return (uint32_t)low;
    }
    return NONE;
}

static void disassemble_pieces(Disassembly *code, const IdArray *addresses)
{
    const Profile *profile = code->tree->profile;
    const char *path = profile_text(profile, code->path).at;
    ARRAY_EACH (id, addresses) {
        const Location *location = &profile->locations.all.at[*id];
        Piece piece = {.first = code->instructions.count};
        if (code->pieces.count == MOST_PIECES || code->error.message)
            break;
        if (location->binary != code->path || instruction_at(code, location) != NONE ||
            !binary_function(code->binary, location->address, &piece.symbol))
            continue;
        objdump_disassemble(path, piece.symbol.start, piece.symbol.end, &code->instructions,
                            &code->listing.texts, &code->error);
        piece.end = code->instructions.count;
        if (piece.end > piece.first)
            ARRAY_PUSH(&code->pieces, piece);
    }
    if (!code->pieces.count)
        error_set(&code->error, "This function's code was not found in %s", path);
}

/* A sample's address is the start of an instruction, or for a call its last byte. Any other is of
 * another build. */
static bool is_same_build(const Disassembly *code)
{
    ARRAY_EACH (location, &code->tree->profile->locations.all) {
        const uint32_t index = instruction_at(code, location);
        Location next = *location;
        next.address++;
        if (index != NONE && code->instructions.at[index].address != location->address &&
            instruction_at(code, &next) == index)
            return false;
    }
    return true;
}

static void add_costs(Disassembly *code)
{
    const Locations *locations = &code->tree->profile->locations;
    uint32_t *rows = ids_new(locations->all.count);
    for (LocationId id = NO_LOCATION + 1; id < locations->all.count; id++)
        rows[id] = instruction_at(code, &locations->all.at[id]);
    /* The machine knows nothing of inlining: a call is a call instruction. */
    const FrameFilter frames = {code->tree->shape.frames.hidden, .merges_inlined = true};
    row_costs_add_traces(&code->listing.costs, code->tree, &frames, rows);
    free(rows);
}

static Text keep_text(Listing *listing, const Buffer *text)
{
    return dict_keep(&listing->texts, buffer_text(text));
}

/* Adds the source line of the instruction that follows, unless it is that of `previous` too. */
static void list_line(Disassembly *code, SourceLine source, ListingRow *previous, Buffer *text)
{
    text->count = 0;
    if (*source.file != '/' && source.directory)
        buffer_format(text, "%s/", source.directory);
    buffer_append(text, text_of(source.file));
    const SourceFile *file = source_files_open(code->files, buffer_text(text), code->directories);
    if (previous->file && file == previous->file && source.line == previous->line)
        return;
    text->count = 0;
    buffer_format(
        text, "%.*s:%u  %.*s", TEXT_ARGS(text_base_name(text_of(source.file))), source.line,
        TEXT_ARGS(file->is_guess ? (Text){0} : text_trim(source_line(file, source.line))));
    *previous =
        (ListingRow){LISTING_LINE, NONE, file, source.line, 0, keep_text(&code->listing, text)};
    ARRAY_PUSH(&code->listing.rows, *previous);
}

static void list_piece(Disassembly *code, const Piece *piece)
{
    Listing *listing = &code->listing;
    Buffer text = {0};
    const Text symbol = piece->symbol.symbol ? *piece->symbol.symbol : (Text){0};
    if (!demangle(&text, symbol))
        buffer_set(&text, symbol);
    ARRAY_PUSH(
        &listing->rows,
        (ListingRow){.kind = LISTING_HEADING, .costs = NONE, .text = keep_text(listing, &text)});
    SourceFrames frames = {0};
    ListingRow line = {0};
    for (size_t index = piece->first; index < piece->end; index++) {
        const Instruction instruction = code->instructions.at[index];
        debug_info_frames(binary_debug_info(code->binary), instruction.address, &frames);
        if (frames.count && ARRAY_LAST(&frames).line.file && ARRAY_LAST(&frames).line.line)
            list_line(code, ARRAY_LAST(&frames).line, &line, &text);
        ARRAY_PUSH(&listing->rows, (ListingRow){LISTING_INSTRUCTION, (uint32_t)index, line.file,
                                                line.line, instruction.address, instruction.text});
    }
    listing->address_digits =
        MAX(listing->address_digits, snprintf(NULL, 0, "%" PRIx64, piece->symbol.end));
    ARRAY_FREE(&frames);
    ARRAY_FREE(&text);
}

static void list_binary(Disassembly *code, const IdArray *addresses)
{
    const char *path = profile_text(code->tree->profile, code->path).at;
    code->binary = binary_open(&(BinaryClues){.path = path});
    if (code->binary->state != BINARY_FOUND)
        error_set(&code->error, "The binary is not here: %s", path);
    else
        disassemble_pieces(code, addresses);
    if (!code->error.message && !is_same_build(code))
        error_set(&code->error, "The binary was rebuilt after it was profiled: %s", path);
    if (!code->error.message) {
        add_costs(code);
        ARRAY_EACH (piece, &code->pieces)
            list_piece(code, piece);
    }
    binary_close(code->binary);
}

Listing listing_of_machine_code(const CallTree *tree, FunctionId function, MetricId metric,
                                SourceFiles *files, const Directories *directories)
{
    Disassembly code = {.tree = tree, .files = files, .directories = directories};
    IdArray addresses = find_addresses(tree, function, metric);
    if (addresses.count) {
        code.path = tree->profile->locations.all.at[addresses.at[0]].binary;
        list_binary(&code, &addresses);
    } else {
        error_set(&code.error, "The profile has no addresses for this; perf.data and pprof do.");
    }
    code.listing.caption = text_copy(profile_text(tree->profile, code.path));
    code.listing.caveat = code.error.message;
    ARRAY_FREE(&addresses);
    ARRAY_FREE(&code.pieces);
    ARRAY_FREE(&code.instructions);
    return code.listing;
}
