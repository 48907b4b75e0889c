#include "model/rank.h"

int rank_compare(const Ranked *a, const Ranked *b, const Symbols *symbols)
{
    if (a->key != b->key)
        return ORDER(b->key, a->key);
    if (a->second_key != b->second_key)
        return ORDER(b->second_key, a->second_key);
    return function_compare(symbols, a->function, b->function);
}

static int compare_entries(const void *a, const void *b, void *symbols)
{
    return rank_compare(a, b, symbols);
}

void rank(Ranked *entries, size_t count, const Symbols *symbols, uint32_t *ids)
{
    if (count > 1)
        qsort_r(entries, count, sizeof *entries, compare_entries, (void *)symbols);
    for (size_t i = 0; i < count; i++)
        ids[i] = entries[i].id;
}
