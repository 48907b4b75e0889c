#include "parsers/symbols/symboliser.h"

#include "base/intmap.h"
#include "base/memo.h"
#include "model/closure.h"
#include "parsers/symbols/demangle.h"
#include "parsers/symbols/frame_name.h"
#include "parsers/symbols/native.h"

#include <inttypes.h>

struct Symboliser {
    Import *import;
    Binary *binary;
    StringId path;
    Function unknown;
    bool found_name;

    MemoTable function_at; /* Its id plus 1 and its file, by the address where it starts. */
    IntMap inlined_for;    /* The function for an entry of the debug information, by its pointer. */
    IntMap file_for;       /* The string for a file's name there, likewise. */
    SourceFrames frames;
    Buffer scratch;
};

Symboliser *symboliser_new(Import *import, Binary *binary, const char *path)
{
    Symboliser *symboliser = NEW(Symboliser, 1);
    symboliser->import = import;
    symboliser->binary = binary;
    symboliser->unknown = native_describe(
        import, &(NativeFrame){.symbol = text_of("[unknown]"), .dso = text_of(path)});

    if (binary->state == BINARY_FOUND)
        symboliser->path = import_string(import, text_of(binary->file.path));
    return symboliser;
}

void symboliser_free(Symboliser *symboliser)
{
    memo_table_free(&symboliser->function_at);
    intmap_free(&symboliser->inlined_for);
    intmap_free(&symboliser->file_for);
    ARRAY_FREE(&symboliser->frames);
    ARRAY_FREE(&symboliser->scratch);
    free(symboliser);
}

Binary *symboliser_binary(const Symboliser *symboliser)
{
    return symboliser->binary;
}

bool symboliser_found_name(const Symboliser *symboliser)
{
    return symboliser->found_name;
}

/* Resolves `.` and `..`, since units reach one header by different ways. */
static void append_path(Buffer *path, Text rest)
{
    if (text_starts(rest, "/"))
        buffer_set(path, text_of("/"));
    while (rest.length) {
        const Text part = text_take_until(&rest, '/');
        const Text last = text_base_name(buffer_text(path));
        if (text_is(part, "..") && last.length && !text_is(last, "..")) {
            path->count -= last.length;
            path->count -= path->count > 1;
        } else if (part.length && !text_is(part, ".")) {
            if (last.length)
                ARRAY_PUSH(path, '/');
            buffer_append(path, part);
        }
    }
}

static StringId file_of(Symboliser *symboliser, SourceLine line)
{
    if (!line.file)
        return EMPTY_STRING;
    StringId *file = intmap_slot(&symboliser->file_for, (uintptr_t)line.file);
    if (*file == NONE) {
        Buffer *path = &symboliser->scratch;
        path->count = 0;
        /* libdw has joined the two already if the file lies in the directory itself. */
        Text within = text_of(line.file);
        if (line.directory && !(text_skip(&within, line.directory) && text_starts(within, "/")))
            append_path(path, text_of(line.directory));
        append_path(path, text_of(line.file));
        *file = import_string(symboliser->import, buffer_text(path));
    }
    return *file;
}

/* Names are as perf shows them, without parameters. */
static Text readable_name(Symboliser *symboliser, Text symbol)
{
    Buffer *name = &symboliser->scratch;
    Text version = symbol;
    if (!demangle_without_parameters(name, text_take_until(&version, '@')))
        buffer_set(name, symbol);
    else if (text_is(version, "plt"))
        buffer_append(name, text_of("@plt"));
    return text_first(buffer_text(name), NAME_LIMIT);
}

static FunctionId add_function(Symboliser *symboliser, Text name, SourceLine start)
{
    Import *import = symboliser->import;
    /* A JIT compiler's symbol may hold the function's place too. */
    const FrameName parts = frame_name_of_symbol(name);
    Function function =
        frame_name_function(import, &parts, import_text(import, symboliser->unknown.module));
    if (function.file == EMPTY_STRING) {
        /* The closures of one function may all have one name. */
        function.is_placed = start.line && closure_suffix(name).length;
        function.file = file_of(symboliser, start);
        function.line = start.line;
    }
    return import_function(import, function);
}

/* Go names no file for a function that it inlines, so that of the running line stands in. */
static SourceLine start_of(Symboliser *symboliser, const SourceFrame *frame)
{
    SourceLine start = {0};
    if (frame->function.addr)
        start = debug_info_start(binary_debug_info(symboliser->binary), frame->function);
    return start.file ? start : (SourceLine){frame->line.file, frame->line.directory, start.line};
}

static FunctionId inlined_function(Symboliser *symboliser, const SourceFrame *frame)
{
    const Dwarf_Die entry = frame->function;
    FunctionId *function = intmap_slot(&symboliser->inlined_for, (uintptr_t)entry.addr);
    if (*function == NONE) {
        DebugInfo *info = binary_debug_info(symboliser->binary);
        Buffer members = {0};
        Buffer *name = &symboliser->scratch;
        readable_name(symboliser, debug_info_name(info, entry, &members));
        buffer_append(name, buffer_text(&members));
        ARRAY_FREE(&members);
        *function = add_function(symboliser, text_first(buffer_text(name), NAME_LIMIT),
                                 start_of(symboliser, frame));
    }
    return *function;
}

static Text name_by_start(Symboliser *symboliser, uint64_t start)
{
    Text module = import_text(symboliser->import, symboliser->unknown.module);
    if (text_skip(&module, "["))
        text_skip_suffix(&module, "]");
    symboliser->scratch.count = 0;
    buffer_format(&symboliser->scratch, "[%.*s+0x%" PRIx64 "]", TEXT_ARGS(module), start);
    return buffer_text(&symboliser->scratch);
}

/* In the function that the address was compiled into. `frame` may be NULL. */
static Location outer_location(Symboliser *symboliser, uint64_t address, const SourceFrame *frame)
{
    const bool is_described = frame && frame->function.addr;
    BinaryFunction found = {0};
    const bool has_bounds = binary_function(symboliser->binary, address, &found);
    symboliser->found_name = found.symbol || is_described;
    if (!found.symbol && is_described)
        return import_somewhere_in(symboliser->import, inlined_function(symboliser, frame));
    if (!has_bounds)
        return import_somewhere_in(symboliser->import,
                                   import_function(symboliser->import, symboliser->unknown));
    const Memo *known = memo_find(&symboliser->function_at, found.start);
    if (known)
        return (Location){.function = known->id - 1, .file = known->extra};
    const Text name = found.symbol ? readable_name(symboliser, *found.symbol)
                                   : name_by_start(symboliser, found.start);
    const SourceLine start = frame ? start_of(symboliser, frame) : (SourceLine){0};
    const Location location =
        import_somewhere_in(symboliser->import, add_function(symboliser, name, start));
    memo_add(&symboliser->function_at, (Memo){found.start, location.function + 1, location.file});
    return location;
}

LocationId symboliser_at_address(Symboliser *symboliser, uint64_t address)
{
    SourceFrames *frames = &symboliser->frames;
    debug_info_frames(binary_debug_info(symboliser->binary), address, frames);
    LocationId caller = NO_LOCATION;
    for (size_t i = 0; i < MAX(frames->count, 1); i++) {
        const SourceFrame *frame = frames->count ? &frames->at[i] : NULL;
        Location location =
            i ? import_somewhere_in(symboliser->import, inlined_function(symboliser, frame))
              : outer_location(symboliser, address, frame);
        const StringId file = frame ? file_of(symboliser, frame->line) : EMPTY_STRING;
        location.file = file != EMPTY_STRING ? file : location.file;
        location.line = frame ? frame->line.line : 0;
        location.inlined_into = caller;
        location.binary = symboliser->path;
        location.address = address;
        caller = import_new_location(symboliser->import, &location);
    }
    return caller;
}

LocationId symboliser_at_offset(Symboliser *symboliser, uint64_t offset)
{
    uint64_t address;
    if (binary_address(symboliser->binary, offset, &address))
        return symboliser_at_address(symboliser, address);
    symboliser->found_name = false;
    const FunctionId unknown = import_function(symboliser->import, symboliser->unknown);
    return import_new_location(symboliser->import, &(Location){.function = unknown});
}
