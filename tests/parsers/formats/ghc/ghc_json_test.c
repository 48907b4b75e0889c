#include "support/fixture.h"

#define CENTRES                                                                           \
    "\"cost_centres\": [{\"id\": 7, \"label\": \"f\", \"module\": \"A\", \"src_loc\": "   \
    "\"C:\\\\A.hs:(8,1)-(9,2)\"}, {\"id\": 2, \"label\": \"f.\\\\\", \"module\": \"B\", " \
    "\"src_loc\": "                                                                       \
    "\"<built-in>\"}]"
#define START "{\"tick_interval\": 5000, " CENTRES ", \"profile\": "

TEST(the_demo_has_the_totals_of_its_header)
{
    const Profile *profile = load_file("data/ghc-json/demo.prof.json");
    ck_assert_str_eq(profile->format, "ghc-json");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "time"), 5863e6);
    ck_assert_double_eq(grand_total(profile, "alloc"), 21704934232);
    ck_assert_double_eq(self_of(profile, "Rank.dotProduct", "time"), 1297e6);
    ck_assert_double_eq(self_of(profile, "Buffer.append", "alloc"), 18089734272);
    ck_assert(is_own_count(&profile->metrics[metric_of(profile, "entries")]));
    const FunctionId append = function_of(profile, "Buffer.append");
    ck_assert_str_eq(function_module(profile->symbols, append).at, "Buffer");
    ck_assert_str_eq(function_file(profile->symbols, append).at, "programs/search/Buffer.hs");
    ck_assert_uint_eq(function_line(profile->symbols, append), 12);
}

static const char *const orders[] = {
    START "{\"id\": 7, \"ticks\": 1, \"children\": [{\"id\": 2, \"ticks\": 2, \"children\": []}]}}",
    START
    "{\"id\": 7, \"children\": [null, {\"x\": [{}], \"ticks\": 2, \"id\": 2}], \"ticks\": 1}}",
    START "{\"children\": [{\"children\": [], \"id\": 2, \"ticks\": 2}], \"id\": 7, \"ticks\": 1}}",
    "{\"profile\": {\"id\": 7, \"ticks\": 1, \"children\": [{\"id\": 2, \"ticks\": 2}]}, " CENTRES
    ", \"tick_interval\": 5000}",
};

TEST_EACH(keys_may_come_in_any_order, COUNT_OF(orders))
{
    const Profile *profile = load_text(orders[_i]);
    ck_assert_str_eq(stacks_of(profile, "time"), "A.f 5000000\nA.f;B.f.\\ 10000000\n");
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "A.f")).at, "C:\\A.hs");
    ck_assert_uint_eq(function_line(profile->symbols, function_of(profile, "A.f")), 8);
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "B.f.\\")).at, "");
}

TEST(a_cut_file_keeps_the_numbers_that_are_whole)
{
    const Profile *profile =
        load_text(START "{\"id\": 7, \"ticks\": 1, \"children\": [{\"id\": 2, \"ticks\": 2");
    ck_assert(profile->incomplete);
    ck_assert_str_eq(stacks_of(profile, "time"), "A.f 5000000\n");
}

TEST(a_total_that_differs_from_the_tree_is_reported)
{
    assert_contains(warnings_of(load_text(START "{\"id\": 7, \"alloc\": 8}, \"total_alloc\": 9}")),
                    "alloc adds up to 8, but the file's own total is 9");
}

TEST(damaged_nodes_are_refused)
{
    assert_contains(refusal_of(START "{\"id\": 3}}"), "cost centre 3 is not in");
    assert_contains(refusal_of(START "{\"ticks\": 3}}"), "has no id");
    ck_assert_str_eq(refusal_of(START "\n{\"id\": 7, \"alloc\": -1}}"),
                     "test:2: the value -1 is negative");
}

TEST(a_tree_may_be_very_deep)
{
    enum { DEPTH = 20000 };
    Buffer text = {0};
    buffer_append(&text, text_of(START));
    for (int i = 0; i < DEPTH; i++)
        buffer_append(&text, text_of("{\"id\": 7, \"alloc\": 1, \"children\": ["));
    for (int i = 0; i < DEPTH; i++)
        buffer_append(&text, text_of("]}"));
    ARRAY_PUSH(&text, '}');
    const Profile *profile = load_bytes(buffer_text(&text));
    ARRAY_FREE(&text);
    ck_assert_uint_eq(ARRAY_LAST(&profile->stacks.links).depth, DEPTH);
    ck_assert_double_eq(total_of(profile, "A.f", "alloc"), DEPTH);
}

static const struct {
    const char *arguments, *command;
} unescaped[] = {
    {"[\"kiln\", \"a \\\"b\\\"\"]", "kiln a \"b\""},
    {"[\"kiln\", \"5\" nails\"]", "[\"kiln\", \"5\" nails\"]"},
    {"[\"kiln\", \"out\\\"]", "[\"kiln\", \"out\\\"]"},
    {"[\"kiln\", \"a\n]}\"]", "[\"kiln\", \"a\n]}\"]"},
};

TEST_EACH(arguments_and_paths_need_not_be_escaped, COUNT_OF(unescaped))
{
    const Profile *profile = load_text(keep_string(string_format(
        "{\n\"program\": \"kiln\",\n\"arguments\": %s,\n\"rts_arguments\": [\"-poc:\\\"],\n"
        "\"end_time\": \"\",\n\"tick_interval\": 1000,\n\"cost_centres\": [\n{\"id\": 1, "
        "\"label\": \"f\", \"module\": \"A\", \"src_loc\": \"app\\test\\A.hs:3:1\"}]\n,\n"
        "\"profile\": {\"id\": 1, \"ticks\": 2}\n}\n",
        unescaped[_i].arguments)));
    ck_assert_str_eq(stacks_of(profile, "time"), "A.f 2000000\n");
    ck_assert_str_eq(profile_text(profile, profile->recordings.at[0].command).at,
                     unescaped[_i].command);
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "A.f")).at,
                     "app\\test\\A.hs");
}

TEST(every_format_of_ghc_describes_a_cost_centre_alike)
{
    const Profile *json = load_file("data/ghc-json/demo.prof.json");
    const char *const others[] = {"data/ghc-prof/demo.prof", "data/ghc-eventlog/time.eventlog"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const Profile *other = load_file(others[i]);
        ck_assert_uint_eq(
            symbols_find_same(json->symbols, other->symbols, function_of(other, "Buffer.append")),
            function_of(json, "Buffer.append"));
    }
}
