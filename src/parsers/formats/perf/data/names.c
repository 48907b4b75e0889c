#include "parsers/formats/perf/data/names.h"

#include "parsers/symbols/native.h"

typedef struct NamedCode {
    LocationId location;
    ImageId unnamed_in; /* NONE when it has a name. */
} NamedCode;

void names_add_binary(Names *names, const BinaryMessage *message)
{
    ARRAY_PUSH(&names->symbolisers, symboliser_new(names->import, message->binary, message->path));
}

static void add_code(Names *names, LocationId location, ImageId image, bool is_named)
{
    ARRAY_EXTEND(&names->unnamed_traces, (size_t)image + 1, 0);
    ARRAY_PUSH(&names->codes, (NamedCode){location, is_named ? NONE : image});
}

void names_add_addresses(Names *names, Text *messages)
{
    for (Text rest = *messages; message_is(rest, MESSAGE_ADDRESS);) {
        const AddressMessage *address = RECORD_TAKE(&rest, AddressMessage);
        binary_expect(symboliser_binary(names->symbolisers.at[address->binary]), address->offset);
    }
    /* An address may take a unit's line table to name, so the screen gets its turn more often. */
    enum { ADDRESSES_PER_PAUSE = 16 };
    while (message_is(*messages, MESSAGE_ADDRESS)) {
        if (names->codes.count % ADDRESSES_PER_PAUSE == 0)
            input_poll(names->import->input);
        const AddressMessage *address = RECORD_TAKE(messages, AddressMessage);
        Symboliser *symboliser = names->symbolisers.at[address->binary];
        const LocationId location = symboliser_at_offset(symboliser, address->offset);
        add_code(names, location, address->image, symboliser_found_name(symboliser));
    }
}

void names_add_symbol(Names *names, const SymbolMessage *message)
{
    const bool is_named = message->symbol.length > 0;
    const NativeFrame frame = {.address = message->in_kernel ? UINT64_MAX : 0,
                               .symbol = is_named ? message->symbol : text_of("[unknown]"),
                               .dso = text_of(message->path)};
    const Location location =
        import_somewhere_in(names->import, native_function(names->import, &frame));
    add_code(names, import_new_location(names->import, &location), message->image, is_named);
}

static LocationId location_of(const Names *names, CodeId code)
{
    return names->codes.at[code - 1].location;
}

static void note_unnamed(Names *names, TraceId trace, IdSlice codes)
{
    for (size_t i = 0; i < codes.count; i++) {
        const ImageId image = names->codes.at[codes.at[i] - 1].unnamed_in;
        IdArray *traces = image != NONE ? &names->unnamed_traces.at[image] : NULL;
        if (traces && (!traces->count || ARRAY_LAST(traces) != trace))
            ARRAY_PUSH(traces, trace);
    }
}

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
        const IdSlice codes = {record_take(messages, trace->count * sizeof(CodeId)), trace->count};
        const LocationId precise = trace->precise ? location_of(names, trace->precise) : *leaf;
        if (precise != *leaf && import_outer_function(names->import, precise) ==
                                    import_outer_function(names->import, *leaf))
            *leaf = precise;
        note_unnamed(names, import_new_trace(names->import, (IdSlice){leaf, trace->count}), codes);
        leaf += trace->count;
    }
}

void names_free(Names *names)
{
    ARRAY_EACH (traces, &names->unnamed_traces)
        ARRAY_FREE(traces);
    ARRAY_FREE(&names->unnamed_traces);
    ARRAY_FREE(&names->codes);
    ARRAY_EACH (symboliser, &names->symbolisers)
        symboliser_free(*symboliser);
    ARRAY_FREE(&names->symbolisers);
    ARRAY_FREE(&names->locations);
}
