#include "support/sketch.h"

static const char lines[] = "f|m|a.c=1 @t1\nf|n|b.c=2 @t2\n||a.c|3=4 @t1\n||a.c|9=8 @t3";

static double kept(const Profile *profile, Query *query)
{
    const double total = calltree_total(tree_of(profile, query), ROOT, 0);
    query_free(query);
    return total;
}

TEST_EACH(a_chosen_function_is_not_its_namesake_even_after_a_reload, 4)
{
    Query query = {0};
    query_add_function(&query, FILTER_FOCUS, sketch("x", "time", lines)->symbols, (FunctionId)_i);
    const Profile *reloaded = sketch("x", "time", keep_string(string_format("g=16\n%s", lines)));
    ck_assert_double_eq(kept(reloaded, &query), 1 << _i);
}

static void add_row(Query *query, FilterKind kind, const Profile *profile, const char *name)
{
    const Symbols *symbols = tree_of(profile, query)->symbols;
    FunctionId row = 0;
    while (!text_is(function_name(symbols, row), name))
        row++;
    query_add_function(query, kind, symbols, row);
}

TEST(a_chosen_group_stands_for_its_members)
{
    const Profile *profile = sketch("x", "time", lines);
    Query query = {.grouping = GROUP_BY_FILE};
    add_row(&query, FILTER_DROP, profile, "a.c");
    ck_assert_double_eq(kept(profile, &query), 2);

    query.grouping = GROUP_BY_THREAD;
    add_row(&query, FILTER_FOCUS, profile, "t1");
    ck_assert_double_eq(kept(profile, &query), 5);
}

TEST(threads_are_chosen_by_list_or_by_pattern)
{
    const Profile *profile = sketch("x", "time", lines);
    Query query = {0};
    const StringId chosen[] = {record_label(profile, 1, KEY_THREAD),
                               record_label(profile, 3, KEY_THREAD)};
    query_add_label_values(&query, profile, KEY_THREAD, (IdSlice){chosen, 2}, 3);
    ck_assert_str_eq(query.filters.at[0].caption, "2 of 3");
    ck_assert_double_eq(kept(profile, &query), 10);
    ck_assert_double_eq(kept(profile, query_of(FILTER_LABEL, "[12]")), 7);
}

TEST(removing_a_filter_leaves_the_others)
{
    Query *query = query_of(FILTER_DROP, "a.c");
    query_add_range(query, 0, 1, "range");
    ck_assert_uint_eq(query_find(query, FILTER_RANGE), 1);
    query_remove(query, 0);
    ck_assert_uint_eq(query_find(query, FILTER_DROP), NONE);
    ck_assert_str_eq(query->filters.at[0].caption, "range");
    query_remove(query, 0);
    ck_assert_uint_eq(query->filters.count, 0);
}
