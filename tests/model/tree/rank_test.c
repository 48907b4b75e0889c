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
    rank(entries, count, symbols, TIES_BY_NAME, ids);
    for (size_t i = 1; i < count; i++)
        ck_assert_int_lt(rank_compare(&given[ids[i - 1]], &given[ids[i]], symbols), 0);
}

TEST(the_screens_order_keeps_weights_and_the_first_ties)
{
    enum { COUNT = 9000, FIRST_ROWS = 2000 };
    Random random = random_seeded(0);
    Symbols *symbols = keep_profile(profile_new())->symbols;
    Ranked *entries = random_entries(&random, symbols, COUNT);
    const Ranked *given = memcpy(keep(NEW(Ranked, COUNT), free), entries, COUNT * sizeof *entries);
    uint32_t *ids = keep(ids_new(COUNT), free);
    rank(entries, COUNT, symbols, TIES_BY_NAME_AT_FIRST, ids);
    for (size_t i = 1; i < COUNT; i++) {
        const Ranked *earlier = &given[ids[i - 1]];
        ck_assert(i < FIRST_ROWS ? rank_compare(earlier, &given[ids[i]], symbols) < 0
                                 : earlier->key >= given[ids[i]].key);
    }
}
