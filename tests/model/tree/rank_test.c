#include "support/fixture.h"

static Ranked *random_entries(Random *random, Symbols *symbols, size_t count)
{
    Ranked *entries = keep(NEW(Ranked, count), free);
    for (uint32_t id = 0; id < count; id++) {
        const char *name = keep_string(string_format("%u.%u", random_below(random, 1000), id));
        const double scale = random_below(random, 2) ? 0.1 : 1e12;
        entries[id] = (Ranked){random_below(random, 40) * scale, random_below(random, 3),
                               symbols_named(symbols, text_of(name)), id};
    }
    return entries;
}

TEST_EACH(every_entry_comes_before_the_next, 12)
{
    Random random = random_seeded(_i);
    Symbols *symbols = keep_profile(profile_new())->symbols;
    const size_t count = (size_t)3 << _i;
    Ranked *entries = random_entries(&random, symbols, count);
    const Ranked *given = memcpy(keep(NEW(Ranked, count), free), entries, count * sizeof *entries);
    uint32_t *ids = keep(ids_new(count), free);
    rank(entries, count, symbols, ids);
    for (size_t i = 1; i < count; i++)
        ck_assert_int_lt(rank_compare(&given[ids[i - 1]], &given[ids[i]], symbols), 0);
}

TEST(any_number_of_ties_is_in_order_of_name)
{
    enum { COUNT = 9000 };
    static const char *const starts[] = {"ns::", "ns::a_long_shared_qualifier::", "ns::\u00e9"};
    Random random = random_seeded(0);
    Symbols *symbols = keep_profile(profile_new())->symbols;
    Ranked *entries = keep(NEW(Ranked, COUNT), free);
    for (uint32_t i = 0; i < COUNT; i++) {
        char *name = string_format("%s%u", starts[random_below(&random, COUNT_OF(starts))], i);
        const FunctionId function = symbols_named(symbols, text_of(name));
        entries[i] = (Ranked){.key = 1, .function = function, .id = function};
        free(name);
    }
    uint32_t *ids = keep(ids_new(COUNT), free);
    rank(entries, COUNT, symbols, ids);
    for (size_t i = 1; i < COUNT; i++)
        ck_assert_int_lt(function_compare(symbols, ids[i - 1], ids[i]), 0);
}
