#include "base/dict.h"

/* Chunks double up to a huge page, so that a small file costs little. */
enum { DOUBLINGS = 9, FIRST_CHUNK = HUGE_PAGE >> DOUBLINGS };

static uint32_t hash_text(Text text)
{
    return hash_bytes(text.at, text.length);
}

static uint32_t find(const Dict *dict, Text text, uint32_t hash)
{
    HashProbe probe = hash_probe(&dict->index, hash);
    uint32_t id = hash_next(&probe);
    while (id != NONE && !text_equals(dict_text(dict, id), text))
        id = hash_next(&probe);
    return id;
}

static Text store(Dict *dict, Text text)
{
    const size_t size = text.length + 1;
    if (size > dict->free_bytes) {
        const size_t chunk = (size_t)FIRST_CHUNK << MIN(dict->chunks.count, (size_t)DOUBLINGS);
        dict->free_bytes = MAX(size, chunk);
        /* Zeroed, since vector searches look a little past the end of a text. */
        dict->free_space = NEW(char, dict->free_bytes);
        ARRAY_PUSH(&dict->chunks, dict->free_space);
    }
    char *copy = dict->free_space;
    if (text.length)
        memcpy(copy, text.at, text.length);
    copy[text.length] = '\0';
    dict->free_space += size;
    dict->free_bytes -= size;
    return (Text){copy, text.length};
}

uint32_t dict_find(const Dict *dict, Text text)
{
    return find(dict, text, hash_text(text));
}

uint32_t dict_intern(Dict *dict, Text text)
{
    const uint32_t hash = hash_text(text);
    uint32_t id = find(dict, text, hash);
    if (id == NONE) {
        id = dict_count(dict);
        ARRAY_PUSH(&dict->texts, store(dict, text));
        hash_insert(&dict->index, hash, id);
    }
    return id;
}

Dict dict_branch(const Dict *dict)
{
    Dict branch = {.index = hash_copy(&dict->index)};
    ARRAY_COPY(&branch.texts, &dict->texts);
    return branch;
}

void dict_free(Dict *dict)
{
    ARRAY_EACH (chunk, &dict->chunks)
        free(*chunk);
    ARRAY_FREE(&dict->chunks);
    ARRAY_FREE(&dict->texts);
    hash_free(&dict->index);
    *dict = (Dict){0};
}
