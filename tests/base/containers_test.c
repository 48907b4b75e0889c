#include "base/dict.h"
#include "base/intmap.h"
#include "support/test.h"

enum { MANY = 3000 };

TEST(an_array_grows_with_its_fill_and_never_shrinks)
{
    IdArray ids = {0};
    ARRAY_PUSH(&ids, 7);
    ARRAY_EXTEND(&ids, MANY, ARRAY_FILL_NONE);
    ARRAY_EXTEND(&ids, 2, 0);
    ids_reverse(&ids);
    ck_assert_uint_eq(ids.count, MANY);
    ck_assert_uint_eq(ids.at[0], NONE);
    ck_assert_uint_eq(ARRAY_POP(&ids), 7);
    ARRAY_FREE(&ids);
}

TEST(a_dictionary_numbers_texts_and_never_moves_them)
{
    static const char zeros[MANY];
    Dict dict = {0};
    ck_assert_uint_eq(dict_find(&dict, text_of("")), NONE);
    const char *first = dict_text(&dict, dict_intern(&dict, (Text){0})).at;
    for (uint32_t i = 0; i < 2 * MANY; i++)
        ck_assert_uint_eq(dict_intern(&dict, (Text){zeros, i % MANY}), i % MANY);
    ck_assert_ptr_eq(dict_text(&dict, 0).at, first);
    ck_assert_uint_eq(dict_count(&dict), MANY);
    dict_free(&dict);
}

TEST(a_map_keeps_sparse_keys_apart)
{
    IntMap map = {0};
    for (uint32_t i = 0; i < MANY; i++)
        *intmap_slot(&map, (uint64_t)i << 48) = i;
    for (uint32_t i = 0; i < MANY; i++)
        ck_assert_uint_eq(intmap_get(&map, (uint64_t)i << 48), i);
    ck_assert_uint_eq(intmap_get(&map, 1), NONE);
    intmap_free(&map);
}

TEST(an_index_yields_every_id_that_shares_a_hash)
{
    HashIndex index = {0};
    for (uint32_t id = 0; id < 200; id++)
        hash_insert(&index, id % 2 ? UINT32_MAX : id, id);
    HashProbe probe = hash_probe(&index, UINT32_MAX);
    uint32_t sum = 0;
    for (uint32_t id; (id = hash_next(&probe)) != NONE;)
        sum += id;
    ck_assert_uint_eq(sum, 10000);
    hash_free(&index);
}
