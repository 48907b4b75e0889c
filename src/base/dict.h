/* Interns byte strings. Ids count up from 0 in order of first sight, so an array beside the
 * dictionary can hold what each string means. The copies never move and end in a NUL. */
#ifndef BASE_DICT_H
#define BASE_DICT_H

#include "base/hash.h"
#include "base/text.h"

/* Starts zeroed. */
typedef struct {
    ARRAY(Text) texts;
    HashIndex index;
    ARRAY(char *) chunks;
    char *free_space;
    size_t free_bytes;
} Dict;

uint32_t dict_intern(Dict *dict, Text text);
/* NONE when the text is absent. */
uint32_t dict_find(const Dict *dict, Text text);
/* A dictionary that starts with the same texts and ids, and grows apart. It borrows those texts, so
 * the original must outlive it. */
Dict dict_branch(const Dict *dict);
void dict_free(Dict *dict);

static inline Text dict_text(const Dict *dict, uint32_t id)
{
    return dict->texts.at[id];
}

/* The dictionary's own copy of the text, for a user that needs no id. */
static inline Text dict_keep(Dict *dict, Text text)
{
    return dict_text(dict, dict_intern(dict, text));
}

static inline uint32_t dict_count(const Dict *dict)
{
    return (uint32_t)dict->texts.count;
}

#endif
