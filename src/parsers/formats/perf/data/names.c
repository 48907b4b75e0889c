#include "parsers/formats/perf/data/names.h"

#include "parsers/symbols/native.h"

void names_add_binary(Names *names, const BinaryMessage *message)
{
    ARRAY_PUSH(&names->symbolisers, symboliser_new(names->import, message->binary, message->path));
}

static void add_code(Names *names, LocationId location, ImageId image, bool is_named)
{
    ARRAY_PUSH(&names->location_of_code, location);
    ARRAY_EXTEND(&names->unnamed_in, (size_t)location, ARRAY_FILL_NONE);
    ARRAY_PUSH(&names->unnamed_in, is_named ? NONE : image);
}

void names_add_address(Names *names, const AddressMessage *message)
{
    /* An address may take a unit's line table to name, so the screen gets its turn more often. */
    enum { ADDRESSES_PER_PAUSE = 16 };
    if (names->location_of_code.count % ADDRESSES_PER_PAUSE == 0)
        input_poll(names->import->input);
    Symboliser *symboliser = names->symbolisers.at[message->binary];
    const LocationId location = symboliser_at_offset(symboliser, message->offset);
    add_code(names, location, message->image, symboliser_found_name(symboliser));
}

void names_add_symbol(Names *names, const SymbolMessage *message)
{
    const bool is_named = message->symbol.length > 0;
    const NativeFrame frame = {.address = message->in_kernel ? UINT64_MAX : 0,
                               .symbol = is_named ? message->symbol : text_of("[unknown]"),
                               .dso = text_of(message->path)};
    const Location location = {.function = native_function(names->import, &frame)};
    add_code(names, import_new_location(names->import, location), message->image, is_named);
}

static FunctionId outer_function(const Names *names, LocationId id)
{
    const Location *all = names->import->profile->locations.all.at;
    while (all[id].inlined_into != NO_LOCATION)
        id = all[id].inlined_into;
    return all[id].function;
}

static LocationId location_of(const Names *names, CodeId code)
{
    return names->location_of_code.at[code - 1];
}

/* All the locations are looked up first, so that their waits for memory overlap. */
void names_add_traces(Names *names, Text *messages)
{
    IdArray *all = &names->locations;
    all->count = 0;
    for (Text rest = *messages; message_is(rest, MESSAGE_TRACE);) {
        const uint32_t count = RECORD_TAKE(&rest, TraceMessage)->count;
        const CodeId *codes = record_take(&rest, count * sizeof *codes);
        for (uint32_t i = 0; i < count; i++) {
            ARRAY_PUSH(all, location_of(names, codes[i]));
            import_expect_location(names->import, ARRAY_LAST(all));
        }
    }
    for (LocationId *leaf = all->at; message_is(*messages, MESSAGE_TRACE);) {
        const TraceMessage *trace = RECORD_TAKE(messages, TraceMessage);
        record_take(messages, trace->count * sizeof(CodeId));
        const LocationId precise = trace->precise ? location_of(names, trace->precise) : *leaf;
        if (precise != *leaf && outer_function(names, precise) == outer_function(names, *leaf))
            *leaf = precise;
        import_new_trace(names->import, (IdSlice){leaf, trace->count});
        leaf += trace->count;
    }
}

void names_free(Names *names)
{
    ARRAY_FREE(&names->unnamed_in);
    ARRAY_FREE(&names->location_of_code);
    ARRAY_EACH (symboliser, &names->symbolisers)
        symboliser_free(*symboliser);
    ARRAY_FREE(&names->symbolisers);
    ARRAY_FREE(&names->locations);
}
