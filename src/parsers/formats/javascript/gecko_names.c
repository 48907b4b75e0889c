#include "parsers/formats/javascript/gecko_names.h"

static Text text_at(const json_t *object, const char *key)
{
    return json_text(json_object_get(object, key));
}

static uint32_t index_of(const json_t *number)
{
    return json_is_number(number) ? number_to_uint32(json_number_value(number)) : NONE;
}

/* `profile.json.gz` has `profile.json.syms.json`. NULL when there is none. */
static json_t *load_sidecar(const Origin *origin)
{
    if (!origin->is_regular)
        return NULL;
    const Text profile = text_of(origin->name);
    const char *dot = text_find_last_char(text_base_name(profile), '.');
    const Text stem = dot ? text_between(profile.at, dot) : profile;
    char *path = string_format("%.*s.syms.json", TEXT_ARGS(stem));
    Buffer bytes = {0};
    json_t *sidecar = regular_file_read(path, 0, &bytes) ? json_loads(bytes.at, 0, NULL) : NULL;
    ARRAY_FREE(&bytes);
    free(path);
    return sidecar;
}

/* The debug id has dashes. The Breakpad id has none, and ends in an age, which the debug id leaves
 * out when it is 0. */
static bool is_same_build(Text breakpad_id, Text debug_id)
{
    Buffer digits = {0};
    while (debug_id.length)
        buffer_append(&digits, text_take_until(&debug_id, '-'));
    const bool is_same = digits.count && digits.count <= breakpad_id.length &&
                         strncasecmp(digits.at, breakpad_id.at, digits.count) == 0;
    ARRAY_FREE(&digits);
    return is_same;
}

static void read_sidecar(GeckoNames *names, GeckoLibrary *library, const json_t *listed)
{
    if (!names->has_sought_sidecar)
        names->sidecar = load_sidecar(names->import->input->origin);
    names->has_sought_sidecar = true;
    const json_t *strings = json_object_get(names->sidecar, "string_table");
    const json_t *entries = json_object_get(names->sidecar, "data");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (!is_same_build(text_at(listed, "breakpadId"), text_at(entry, "debug_id")))
            continue;
        const json_t *symbols = json_object_get(entry, "symbol_table");
        const json_t *addresses = json_object_get(entry, "known_addresses");
        for (size_t j = 0; j < json_array_size(addresses); j++) {
            const json_t *pair = json_array_get(addresses, j);
            const json_t *symbol = json_array_get(symbols, index_of(json_array_get(pair, 1)));
            const json_t *name =
                json_array_get(strings, index_of(json_object_get(symbol, "symbol")));
            if (json_string_length(name))
                *intmap_slot(&library->names, index_of(json_array_get(pair, 0))) =
                    import_string(names->import, json_text(name));
        }
    }
}

static uint64_t first_loaded_address(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            return segment.p_vaddr;
    }
    return 0;
}

static void find_library(GeckoNames *names, GeckoLibrary *library, const json_t *listed)
{
    const MappedFile file = {.path = text_at(listed, "path"),
                             .build_id = text_at(listed, "codeId")};
    library->is_known = true;
    library->symboliser = binary_set_open(&names->binaries, names->import, &file);
    if (library->symboliser)
        library->base = first_loaded_address(symboliser_binary(library->symboliser)->file.elf);
    read_sidecar(names, library, listed);
}

static LocationId locate(Import *import, const GeckoLibrary *library, const json_t *listed,
                         uint64_t address)
{
    const StringId name = intmap_get(&library->names, address);
    if (library->symboliser) {
        const LocationId found =
            symboliser_at_address(library->symboliser, library->base + address);
        if (name == NONE || symboliser_found_name(library->symboliser))
            return found;
    }
    if (name == NONE)
        return NO_LOCATION;
    const Function function = {.name = name,
                               .module = import_string(import, text_at(listed, "name"))};
    return import_location(import, (Location){.function = import_function(import, function)});
}

LocationId gecko_names_locate(GeckoNames *names, uint32_t index, uint64_t address)
{
    const json_t *listed = json_array_get(names->listed, index);
    if (!listed)
        return NO_LOCATION;
    ARRAY_EXTEND(&names->libraries, (size_t)index + 1, 0);
    GeckoLibrary *library = &names->libraries.at[index];
    if (!library->is_known)
        find_library(names, library, listed);
    if (!library->symboliser && !library->names.entries.count)
        return NO_LOCATION;
    LocationId *location = intmap_slot(&library->locations, address);
    if (*location == NONE)
        *location = locate(names->import, library, listed, address);
    return *location;
}

void gecko_names_free(GeckoNames *names)
{
    ARRAY_EACH (library, &names->libraries) {
        intmap_free(&library->names);
        intmap_free(&library->locations);
    }
    ARRAY_FREE(&names->libraries);
    binary_set_free(&names->binaries);
    json_decref(names->sidecar);
}
