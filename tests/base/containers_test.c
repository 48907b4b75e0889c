#include "base/dict.h"
#include "base/id_lists.h"
#include "base/idmap.h"
#include "base/memo.h"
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

TEST(an_id_map_keeps_ids_on_both_sides_of_its_limit)
{
    IdMap map = {.small_limit = MANY};
    for (uint32_t i = 2 * MANY; i > 0; i -= 3)
        *idmap_slot(&map, i) = i + 1;
    for (uint32_t i = 1; i <= 2 * MANY + 1; i++)
        ck_assert_uint_eq(idmap_get(&map, i), i % 3 ? NONE : i + 1);
    ck_assert_uint_le(map.of_small.count, MANY);
    idmap_free(&map);
}

TEST(an_array_keeps_its_items_as_it_moves_to_huge_pages)
{
    IdArray ids = {0};
    for (uint32_t i = 0; i < 2 * HUGE_PAGE; i++)
        ARRAY_PUSH(&ids, i);
    size_t in_place = 0;
    for (uint32_t i = 0; i < ids.count; i++)
        in_place += ids.at[i] == i;
    ck_assert_uint_eq(in_place, (size_t)2 * HUGE_PAGE);
    ARRAY_FREE(&ids);
}

TEST(lists_that_were_only_added_are_found_when_interned)
{
    IdLists lists = {0};
    for (uint32_t id = 0; id < 500; id++) {
        const IdSlice list = {(const uint32_t[]){id, id * 7}, 1 + id % 2};
        ck_assert_uint_eq(id % 50 ? id_lists_add(&lists, list) : id_lists_intern(&lists, list), id);
    }
    for (uint32_t id = 0; id < 500; id++) {
        const IdSlice list = {(const uint32_t[]){id, id * 7}, 1 + id % 2};
        ck_assert_uint_eq(id_lists_intern(&lists, list), id);
    }
    id_lists_free(&lists);
}

TEST(a_memo_table_keeps_every_key_as_it_grows)
{
    enum { KEYS = 5000 };
    MemoTable table = {0};
    for (uint64_t key = 0; key < KEYS; key++) {
        ck_assert_ptr_null(memo_find(&table, key << 40));
        memo_add(&table, (Memo){key << 40, (uint32_t)key + 1, (uint32_t)key * 3});
    }
    for (uint64_t key = 0; key < KEYS; key++) {
        const Memo *memo = memo_find(&table, key << 40);
        ck_assert(memo && memo->id == key + 1 && memo->extra == key * 3);
    }
    memo_table_free(&table);
}
