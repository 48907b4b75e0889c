#include "parsers/symbols/binary_set.h"

#include <inttypes.h>

static Text decode_hex(Buffer *bytes, Text digits)
{
    for (; digits.length >= 2; digits = text_after(digits, 2)) {
        Text pair = text_first(digits, 2);
        uint64_t byte = 0;
        number_take_hex(&pair, &byte);
        ARRAY_PUSH(bytes, (char)byte);
    }
    return buffer_text(bytes);
}

/* Without a build id or an inode, the best sign of the same build is code of the same size. */
static bool fills_mapping(const Binary *binary, const MappedFile *file)
{
    enum { PAGE = 4096 };
    const uint64_t end = file->offset + (file->end - file->start);
    uint64_t address;
    return binary_address(binary, end - PAGE, &address) && !binary_address(binary, end, &address);
}

static Symboliser *open_if_same(Import *import, const MappedFile *file)
{
    const Origin *origin = import->input->origin;
    Buffer build_id = {0};
    char *path = text_copy(file->path);
    Binary *binary = binary_open(&(BinaryClues){
        .path = path,
        .build_id = decode_hex(&build_id, file->build_id),
        .inode = file->inode,
        .recorded = origin->is_regular ? file_times(origin->fd) : (FileTimes){0},
    });
    const bool is_same = binary->state == BINARY_FOUND &&
                         (build_id.count || file->inode || fills_mapping(binary, file));
    Symboliser *symboliser = is_same ? symboliser_new(import, binary, path) : NULL;
    if (!is_same)
        binary_close(binary);
    free(path);
    ARRAY_FREE(&build_id);
    return symboliser;
}

Symboliser *binary_set_open(BinarySet *set, Import *import, const MappedFile *file)
{
    if (!file->path.length || text_starts(file->path, "["))
        return NULL;
    char *key = string_format("%.*s %" PRIu64 " %.*s", TEXT_ARGS(file->build_id), file->inode,
                              TEXT_ARGS(file->path));
    const uint32_t id = dict_intern(&set->keys, text_of(key));
    free(key);
    if (id == set->symbolisers.count) {
        ARRAY_PUSH(&set->symbolisers, open_if_same(import, file));
        if (!set->symbolisers.at[id])
            dict_intern(&set->absent, text_base_name(file->path));
    }
    return set->symbolisers.at[id];
}

LocationId binary_set_locate(BinarySet *set, Import *import, const MappedFile *file,
                             uint64_t address)
{
    Symboliser *symboliser = binary_set_open(set, import, file);
    return symboliser ? symboliser_at_offset(symboliser, address - file->start + file->offset)
                      : NO_LOCATION;
}

void binary_set_warn(const BinarySet *set, Import *import)
{
    enum { NAMED_EXAMPLES = 3 };
    const uint32_t count = dict_count(&set->absent);
    Buffer names = {0};
    for (uint32_t i = 0; i < MIN(count, (uint32_t)NAMED_EXAMPLES); i++)
        buffer_format(&names, "%s%.*s", i ? ", " : "", TEXT_ARGS(dict_text(&set->absent, i)));
    if (count)
        import_warn(import,
                    "it has only addresses in %s%s, and the same build is not here to name them; "
                    "open it on the machine where it was recorded",
                    buffer_string(&names), count > NAMED_EXAMPLES ? " and others" : "");
    ARRAY_FREE(&names);
}

void binary_set_free(BinarySet *set)
{
    ARRAY_EACH (symboliser, &set->symbolisers) {
        if (*symboliser) {
            binary_close(symboliser_binary(*symboliser));
            symboliser_free(*symboliser);
        }
    }
    ARRAY_FREE(&set->symbolisers);
    dict_free(&set->keys);
    dict_free(&set->absent);
}
