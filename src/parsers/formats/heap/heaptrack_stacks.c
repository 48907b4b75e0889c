#include "parsers/formats/heap/heaptrack_stacks.h"

#include "parsers/symbols/native.h"

/* heaptrack itself keeps 64 frames. Each stack that allocates is spelled out, so this bounds the
 * memory that a line can take. */
enum { DEEPEST_STACK = 1024 };

/* The code at one address, which may be several functions inlined in each other. */
typedef struct HeaptrackAddress {
    LocationId location;
    /* The same without operator new, as heaptrack shows an allocation; it may leave nothing. */
    LocationId charged;
} Address;

typedef struct HeaptrackTrace {
    uint32_t address, caller;
} Trace;

HeaptrackStacks heaptrack_stacks_new(Import *import, bool has_sized_strings)
{
    HeaptrackStacks stacks = {.import = import,
                              .has_sized_strings = has_sized_strings,
                              .files.lists_inlined_calls = true};
    ARRAY_PUSH(&stacks.strings, EMPTY_STRING);
    ARRAY_PUSH(&stacks.addresses, (Address){0});
    ARRAY_PUSH(&stacks.traces, (Trace){0});
    return stacks;
}

void heaptrack_stacks_free(HeaptrackStacks *stacks)
{
    ARRAY_FREE(&stacks->strings);
    ARRAY_FREE(&stacks->addresses);
    ARRAY_FREE(&stacks->traces);
    function_files_free(&stacks->files);
    ARRAY_FREE(&stacks->inlined);
    ARRAY_FREE(&stacks->locations);
}

static bool take_string(HeaptrackStacks *stacks, Text *line, StringId *string)
{
    size_t index;
    if (!heaptrack_take_index(stacks->import->input, line, stacks->strings.count, &index))
        return false;
    *string = stacks->strings.at[index];
    return true;
}

bool heaptrack_read_string(HeaptrackStacks *stacks, Text line)
{
    uint64_t size;
    if (stacks->has_sized_strings && !number_take_hex(&line, &size))
        return false;
    ARRAY_PUSH(&stacks->strings, import_string(stacks->import, text_trim_start(line)));
    return true;
}

/* FUNCTION FILE LINE, as far as they are known. */
static bool take_frame(HeaptrackStacks *stacks, Text *line, NativeFrame native, Location *location)
{
    Import *import = stacks->import;
    StringId name = EMPTY_STRING;
    uint64_t number = 0;
    if (take_string(stacks, line, &name) && take_string(stacks, line, &location->file) &&
        number_take_hex(line, &number))
        location->line = (uint32_t)MIN(number, UINT32_MAX);
    else if (line->length)
        return false;
    native.symbol = name ? import_text(import, name) : text_of("[unknown]");
    Function function = native_describe(import, &native);
    if (name) {
        function.file = location->file;
        function.line = location->line;
    }
    location->function = function_files_find(&stacks->files, import, function);
    return true;
}

/* ADDRESS MODULE, then its frames from the innermost inlined one outwards. */
bool heaptrack_read_address(HeaptrackStacks *stacks, Text line)
{
    Import *import = stacks->import;
    NativeFrame native = {0};
    StringId path;
    if (!number_take_hex(&line, &native.address) || !take_string(stacks, &line, &path))
        return false;
    native.dso = import_text(import, path);
    stacks->inlined.count = 0;
    do {
        Location location = {0};
        if (!take_frame(stacks, &line, native, &location))
            return false;
        ARRAY_PUSH(&stacks->inlined, location);
    } while (line.length);

    Address address = {0};
    while (stacks->inlined.count) {
        Location location = ARRAY_POP(&stacks->inlined);
        location.inlined_into = address.location;
        address.location = import_location(import, location);
        const StringId name = import_known_function(import, location.function).name;
        if (!text_starts(import_text(import, name), "operator new"))
            address.charged = address.location;
    }
    ARRAY_PUSH(&stacks->addresses, address);
    return true;
}

/* ADDRESS CALLER */
bool heaptrack_read_trace(HeaptrackStacks *stacks, Text line)
{
    size_t address;
    size_t caller;
    if (!heaptrack_take_index(stacks->import->input, &line, stacks->addresses.count, &address) ||
        !heaptrack_take_index(stacks->import->input, &line, stacks->traces.count, &caller))
        return false;
    ARRAY_PUSH(&stacks->traces, (Trace){(uint32_t)address, (uint32_t)caller});
    return true;
}

TraceId heaptrack_import_trace(HeaptrackStacks *stacks, size_t index)
{
    IdArray *locations = &stacks->locations;
    locations->count = 0;
    for (size_t depth = 0; index; index = stacks->traces.at[index].caller) {
        if (++depth > DEEPEST_STACK) {
            input_fail(stacks->import->input, "a stack is deeper than the limit of %d frames",
                       DEEPEST_STACK);
            return NO_TRACE;
        }
        const Address address = stacks->addresses.at[stacks->traces.at[index].address];
        const LocationId location = locations->count ? address.location : address.charged;
        if (location != NO_LOCATION)
            ARRAY_PUSH(locations, location);
    }
    return import_trace(stacks->import, ids_slice(locations));
}
