#include "model/combine/pair_labels.h"

/* Which numbers of a name may differ. An id comes last, so `pool-2 4711` first looks for another
 * `pool-2`, and only then for any pool. */
typedef enum { LAST_NUMBER, ALL_NUMBERS, ROUNDS } Round;

typedef struct {
    const Profile *profile, *base;
    StringId base_key;
    IdArray new, old; /* The values that are still unpaired. */
    IntMap *paired;
} Pairing;

static Text kind_of(Buffer *kind, Text name, Round round)
{
    while (name.length && (is_digit(name.at[name.length - 1]) || text_ends(name, "/")))
        name.length--;
    kind->count = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (round == LAST_NUMBER || !is_digit(name.at[i]))
            ARRAY_PUSH(kind, name.at[i]);
    }
    return buffer_text(kind);
}

static int compare_versions(const void *a, const void *b, void *profile)
{
    return strverscmp(profile_text(profile, *(const StringId *)a).at,
                      profile_text(profile, *(const StringId *)b).at);
}

/* The values that the other profile lacks, in the order of their numbers. */
static IdArray unshared_values(const Profile *profile, const IdArray *values, const Profile *other,
                               const IdArray *other_values)
{
    Dict names = {0};
    ARRAY_EACH (value, other_values)
        dict_intern(&names, profile_text(other, *value));
    IdArray unshared = {0};
    ARRAY_EACH (value, values) {
        if (dict_find(&names, profile_text(profile, *value)) == NONE)
            ARRAY_PUSH(&unshared, *value);
    }
    dict_free(&names);
    ARRAY_SORT(&unshared, compare_versions, profile);
    return unshared;
}

static void remove_paired(IdArray *values)
{
    size_t left = 0;
    ARRAY_EACH (value, values) {
        if (*value != NONE)
            values->at[left++] = *value;
    }
    values->count = left;
}

static void pair_in_order(Pairing *pairing, Round round)
{
    IdArray *new = &pairing->new;
    Dict kinds = {0};
    Buffer kind = {0};
    ARRAY_RESERVE(&kind, 1);
    uint32_t *first_of_kind = ids_new(new->count);
    uint32_t *next_of_kind = ids_new(new->count);
    for (uint32_t i = (uint32_t) new->count; i--;) {
        const Text name = profile_text(pairing->profile, new->at[i]);
        uint32_t *first = &first_of_kind[dict_intern(&kinds, kind_of(&kind, name, round))];
        next_of_kind[i] = *first;
        *first = i;
    }
    ARRAY_EACH (value, &pairing->old) {
        const uint32_t id =
            dict_find(&kinds, kind_of(&kind, profile_text(pairing->base, *value), round));
        const uint32_t partner = id != NONE ? first_of_kind[id] : NONE;
        if (partner == NONE)
            continue;
        *intmap_slot(pairing->paired, pair_key(pairing->base_key, *value)) = new->at[partner];
        first_of_kind[id] = next_of_kind[partner];
        *value = new->at[partner] = NONE;
    }
    remove_paired(new);
    remove_paired(&pairing->old);
    dict_free(&kinds);
    ARRAY_FREE(&kind);
    free(first_of_kind);
    free(next_of_kind);
}

static void pair_values(const Profile *profile, const Profile *base, Text name, IntMap *paired)
{
    const StringId key = dict_find(&profile->symbols->strings, name);
    const StringId base_key = dict_find(&base->symbols->strings, name);
    if (key == NONE || base_key == NONE)
        return;
    IdArray new = profile_label_values(profile, key);
    IdArray old = profile_label_values(base, base_key);
    if (new.count == 1 && old.count == 1)
        *intmap_slot(paired, pair_key(base_key, old.at[0])) = new.at[0];
    Pairing pairing = {profile,
                       base,
                       base_key,
                       unshared_values(profile, &new, base, &old),
                       unshared_values(base, &old, profile, &new),
                       paired};
    for (Round round = 0; round < ROUNDS; round++)
        pair_in_order(&pairing, round);
    ARRAY_FREE(&new);
    ARRAY_FREE(&old);
    ARRAY_FREE(&pairing.new);
    ARRAY_FREE(&pairing.old);
}

IntMap pair_labels(const Profile *profile, const Profile *base)
{
    static const char *const keys[] = {"thread", "process", "file"};
    IntMap paired = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        pair_values(profile, base, text_of(keys[i]), &paired);
    return paired;
}
