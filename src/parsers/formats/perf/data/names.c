#include "parsers/formats/perf/data/names.h"

#include "parsers/symbols/native.h"

typedef struct NamedImage {
    Symboliser *symboliser;
    TraceId last_unnamed;
} NamedImage;

/* That of a CodeId is at one less. */
typedef struct NamedCode {
    LocationId location;
    ImageId unnamed_in; /* NONE when it has a name. */
} NamedCode;

static NamedImage *image_of(Names *names, ImageId image)
{
    ARRAY_EXTEND(&names->images, (size_t)image + 1, 0);
    return &names->images.at[image];
}

/* Containers map copies of one build, whose debug information should be read only once. */
void names_add_binary(Names *names, const BinaryMessage *message)
{
    Symboliser *opened = symboliser_open(names->import, &message->clues);
    const Binary *binary = symboliser_binary(opened);
    char *key =
        string_format("%d %s %s", (int)binary->state, binary->file.elf ? binary->file.path : "",
                      basename(message->clues.path));
    const uint32_t index = dict_intern(&names->symboliser_keys, text_of(key));
    free(key);
    if (index == names->symbolisers.count)
        ARRAY_PUSH(&names->symbolisers, opened);
    else
        symboliser_close(opened);
    image_of(names, message->image)->symboliser = names->symbolisers.at[index];
}

void names_add_address(Names *names, const AddressMessage *message)
{
    /* An address may take a unit's line table to name, so the screen gets its turn more often. */
    enum { ADDRESSES_PER_PAUSE = 16 };
    if (names->codes.count % ADDRESSES_PER_PAUSE == 0)
        input_poll(names->import->input);
    Symboliser *symboliser = names->images.at[message->image].symboliser;
    const LocationId location = symboliser_at_offset(symboliser, message->offset);
    ARRAY_PUSH(&names->codes,
               (NamedCode){location, symboliser_found_name(symboliser) ? NONE : message->image});
}

void names_add_symbol(Names *names, const SymbolMessage *message)
{
    const bool is_named = message->symbol.length > 0;
    const NativeFrame frame = {.address = message->in_kernel ? UINT64_MAX : 0,
                               .symbol = is_named ? message->symbol : text_of("[unknown]"),
                               .dso = text_of(message->path)};
    const Location location = {.function = native_function(names->import, &frame)};
    ARRAY_PUSH(&names->codes, (NamedCode){import_location(names->import, location),
                                          is_named ? NONE : message->image});
}

static FunctionId outer_function(const Names *names, LocationId id)
{
    const Location *all = names->import->profile->locations.all.at;
    while (all[id].inlined_into != NO_LOCATION)
        id = all[id].inlined_into;
    return all[id].function;
}

static void note_unnamed(Names *names, Unnamed unnamed)
{
    NamedImage *image = image_of(names, unnamed.image);
    if (image->last_unnamed != unnamed.trace)
        ARRAY_PUSH(&names->unnamed, unnamed);
    image->last_unnamed = unnamed.trace;
}

void names_add_trace(Names *names, const TraceMessage *message, const CodeId *codes)
{
    const NamedCode *named = names->codes.at;
    IdArray *locations = &names->locations;
    locations->count = 0;
    for (uint32_t i = 0; i < message->count; i++)
        ARRAY_PUSH(locations, named[codes[i] - 1].location);
    if (message->precise != NO_CODE) {
        const LocationId precise = named[message->precise - 1].location;
        if (outer_function(names, precise) == outer_function(names, locations->at[0]))
            locations->at[0] = precise;
    }
    const TraceId trace = import_new_trace(names->import, ids_slice(locations));
    for (uint32_t i = 0; i < message->count; i++) {
        if (named[codes[i] - 1].unnamed_in != NONE)
            note_unnamed(names, (Unnamed){trace, named[codes[i] - 1].unnamed_in});
    }
}

const Binary *names_binary(const Names *names, ImageId image)
{
    const Symboliser *symboliser =
        image < names->images.count ? names->images.at[image].symboliser : NULL;
    return symboliser ? symboliser_binary(symboliser) : NULL;
}

void names_free(Names *names)
{
    ARRAY_FREE(&names->unnamed);
    ARRAY_FREE(&names->images);
    ARRAY_FREE(&names->codes);
    dict_free(&names->symboliser_keys);
    ARRAY_EACH (symboliser, &names->symbolisers)
        symboliser_close(*symboliser);
    ARRAY_FREE(&names->symbolisers);
    ARRAY_FREE(&names->locations);
}
