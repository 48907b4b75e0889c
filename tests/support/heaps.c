#include "support/heaps.h"

Censuses random_censuses(Random *random)
{
    Censuses censuses = {.bytes[0][0] = 1};
    for (uint32_t second = 1; second < CENSUS_COUNT; second++) {
        for (uint32_t site = 0; site < SITE_COUNT; site++) {
            const double choices[] = {0, censuses.bytes[second - 1][site],
                                      random_below(random, 1000000)};
            censuses.bytes[second][site] = choices[random_below(random, COUNT_OF(choices))];
        }
    }
    return censuses;
}

double census_total(const Censuses *censuses, uint32_t second)
{
    double total = 0;
    for (uint32_t site = 0; site < SITE_COUNT; site++)
        total += censuses->bytes[second][site];
    return total;
}

const char *site_name(uint32_t site)
{
    static const char *const names[SITE_COUNT] = {"a", "b", "c", "d", "e"};
    return names[site];
}

const char *hp_of(const Censuses *censuses)
{
    Buffer text = {0};
    buffer_append(&text, text_of(HP_HEADER));
    for (uint32_t second = 0; second < CENSUS_COUNT; second++) {
        buffer_format(&text, "BEGIN_SAMPLE %u\n", second);
        for (uint32_t site = 0; site < SITE_COUNT; site++) {
            if (censuses->bytes[second][site] > 0)
                buffer_format(&text, "(%u)%s/main\t%.0f\n", site, site_name(site),
                              censuses->bytes[second][site]);
        }
        buffer_format(&text, "END_SAMPLE %u\n", second);
    }
    buffer_string(&text);
    return keep_string(text.at);
}

const CallTree *tree_of_range(const Profile *profile, double from, double to, bool is_growth)
{
    Query query = {0};
    query_add_range(&query, from * SERIES_TICKS, to * SERIES_TICKS, "range");
    query.filters.at[0].is_growth = is_growth;
    const CallTree *tree = tree_of(profile, &query);
    query_free(&query);
    return tree;
}

double held_by(const CallTree *tree, const char *function, const char *metric)
{
    double bytes = 0;
    for (NodeId node = ROOT + 1; node < tree->nodes.count; node++) {
        if (text_is(function_name(tree->symbols, tree->nodes.function[node]), function))
            bytes += calltree_self(tree, node, metric_of(tree->profile, metric));
    }
    return bytes;
}
